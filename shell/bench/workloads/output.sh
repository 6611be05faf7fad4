# shellcheck shell=sh
# printf and echo into files: a report through one redirection, and a log opened for each message.

log() { echo "[$1] $2" >>messages; }

: >messages
i=0
{
  echo "Block devices"
  while [ $i -lt 12000 ]; do
    printf '%-12s %8d %04x %s\n' "disk$i" $((i * 512)) $i "mounted on /srv/$i"
    echo "  state: clean, checked $i times"
    printf '%s ' ro noatime "commit=$i"
    printf '\n'
    [ $((i % 4)) -ne 0 ] || log info "looked at disk$i"
    i=$((i + 1))
  done
} >report
"$CKSUM" report messages
echo "$i disks"
