# shellcheck shell=sh
# Function calls and recursion with positional parameters: option parsing, list helpers, towers of Hanoi.

verbose=no
debug() { [ "$verbose" = no ] || echo "debug: $*"; }

contains() {
  wanted=$1
  shift
  for member; do
    [ "$member" = "$wanted" ] && return 0
  done
  return 1
}

parse_options() {
  type=auto options='' operands=0
  while [ $# -gt 0 ]; do
    case $1 in
      -t) type=$2 && shift ;;
      -o) options=${options:+$options,}$2 && shift ;;
      -r) options=${options:+$options,}ro ;;
      *) operands=$((operands + 1)) ;;
    esac
    shift
  done
}

plan_mount() {
  debug "planning" "$@"
  parse_options "$@"
  if contains "$type" ext2 ext3 ext4 xfs btrfs; then
    on_disk=$((on_disk + 1))
  fi
}

hanoi() {
  [ "$1" -gt 0 ] || return 0
  hanoi $(($1 - 1)) "$2" "$4" "$3"
  moves=$((moves + 1)) last="$2 to $3"
  hanoi $(($1 - 1)) "$4" "$3" "$2"
}

reverse() {
  [ $# -gt 0 ] || return 0
  reversed="$1 $reversed"
  shift
  reverse "$@"
}

on_disk=0 i=0
while [ $i -lt 1200 ]; do
  plan_mount -t ext4 -r -o noatime "/dev/sda$i" "/mnt/disk $i"
  plan_mount -t tmpfs -o size=10% -o mode=0755 tmpfs /run
  reversed=
  reverse udev lvm crypt resume fsck "$i"
  i=$((i + 1))
done
echo "$on_disk $type $options $operands $reversed"

moves=0
hanoi 14 left right middle
echo "$moves moves, the last $last"
