# shellcheck shell=sh
# External commands, captured and piped.

echo 4096 >size
i=0
while [ $i -lt 50 ]; do
  size=$("$CAT" size 2>/dev/null)
  upper=$(echo "disk-$i" | "$TR" a-z- A-Z_)
  printf '%s\n' "name:$upper" "size:$size" | "$CUT" -d: -f2 | "$TR" '\n' ' '
  "$CAT" size | while read -r line; do echo "$line bytes"; done
  i=$((i + 1))
done
