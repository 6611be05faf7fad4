# shellcheck shell=sh
# Here-documents: written to files through cat, as installers do, and read by the shell itself.

: >units
i=0
while [ $i -lt 100 ]; do
  "$CAT" >>units <<END
[Unit]
Description=Worker $i
After=network.target worker-$((i - 1)).service

[Service]
ExecStart=/usr/bin/worker --port $((8000 + i)) --state "\$STATE_DIRECTORY"
User=${WORKER_USER:-nobody}
END
  i=$((i + 1))
done

i=0
while [ $i -lt 1000 ]; do
  IFS=. read -r major minor patch <<END
6.$((i % 20)).$i
END
  while read -r name mode; do
    echo "$name $mode $major $minor $patch"
  done <<'END'
console 600
null 666
kmsg 644
END
  i=$((i + 1))
done >nodes
"$CKSUM" units nodes
echo "$i versions"
