# shellcheck shell=sh
# Functions that return values through $( ), nested.

base_name() { echo "${1##*/}"; }
dir_name() {
  case $1 in
    */*) printf '%s\n' "${1%/*}" ;;
    *) echo . ;;
  esac
}
larger() { if [ "$1" -gt "$2" ]; then echo "$1"; else echo "$2"; fi; }
module_name() {
  file=$(base_name "$1")
  echo "${file%.ko*}"
}
option_value() {
  wanted=$1
  for word in $2; do
    case $word in "$wanted"=*) echo "${word#*=}" && return 0 ;; esac
  done
  return 1
}
factorial() {
  if [ "$1" -le 1 ]; then echo 1; else echo $(($1 * $(factorial $(($1 - 1))))); fi
}

widest=0 i=0
while [ $i -lt 80 ]; do
  path=/lib/modules/6.1.0/kernel/drivers/group$((i % 7))/driver$i.ko.xz
  label="$(base_name "$(dir_name "$path")")/$(module_name "$path")"
  widest=$(larger "$widest" ${#label})
  delay=$(option_value rootdelay "ro quiet root=/dev/sda$i rootdelay=$i") || delay=0
  init=$(option_value init "ro quiet") || init=/sbin/init
  echo "$label $(printf '%03d' "$delay") $init $(factorial $((i % 5 + 1)))"
  i=$((i + 1))
done
echo "widest $widest"
