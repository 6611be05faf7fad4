# shellcheck shell=sh
# What boot scripts do: take small files and strings apart with utilities.
# $INPUTS/machine stands for /sys, /proc and /dev.
machine=$INPUTS/machine
round=0
while [ "$round" -lt 12 ]; do
  round=$((round + 1))
  # shellcheck disable=SC2013 # words are what is wanted
  for word in $(cat "$machine/cmdline"); do
    name=$(echo "$word" | cut -d= -f1)
    value=$(echo "$word" | sed -e 's/^[^=]*=//' -e 's/,/ /g')
    if echo "$name" | grep -q '^rd\.'; then echo "early $name: $value"; fi
  done
  for link in "$machine"/by-label/*; do
    device=$(basename "$(readlink -f "$link")")
    size=$(cat "$machine/block/$device/size")
    driver=$(basename "$(readlink "$machine/block/$device/driver")")
    kind=$(grep '^DEVTYPE=' "$machine/block/$device/uevent" | cut -d= -f2)
    place=$(sed -n "s|^/dev/$device \([^ ]*\) .*|\1|p" "$machine/mounts")
    grep -q "^$driver " "$machine/modules" || echo "$driver is not loaded"
    echo "$(basename "$link") $device $size $kind ${place:-unmounted}"
  done
done
