# shellcheck shell=sh
# while read over files: whole lines of a log, a table split at blanks, and one split at colons.

lines=0 errors=0 longest=0
while IFS= read -r line; do
  lines=$((lines + 1))
  case $line in *error*) errors=$((errors + 1)) ;; esac
  [ ${#line} -le "$longest" ] || longest=${#line}
done <"$INPUTS/log"
echo "$lines lines, $errors errors, the longest $longest"

checked=0
# shellcheck disable=SC2162 # many scripts leave out -r
while read device folder type options _ pass; do
  case $device in '' | \#*) continue ;; esac
  if [ "$type" = ext4 ] && [ "$pass" != 0 ]; then
    checked=$((checked + 1)) last="$folder $options"
  fi
done <"$INPUTS/fstab"
echo "$checked to check, the last $last"

people=0
while IFS=: read -r name _ uid _ comment home shell; do
  if [ "$uid" -ge 1000 ] && [ "$shell" != /usr/sbin/nologin ]; then
    people=$((people + 1)) last="$name ($comment) $home"
  fi
done <"$INPUTS/passwd"
echo "$people people, the last $last"
