#!/bin/sh
# A read-only root under a writable overlay, with fstab rewritten to match.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=/dev/mmcblk0p2 overlay=tmpfs:size=25%,swap=0,recurse=1
#: file /proc/filesystems $'nodev\ttmpfs\n\text4\n'
#: file /ro/etc/fstab
#| # <device> <mount point> <type> <options> <dump> <pass>
#| /dev/mmcblk0p2 /            ext4 defaults,noatime 0 1
#| /dev/mmcblk0p1 /boot        vfat rw,umask=077     0 2
#|
#| LABEL=my\040data /srv/my\040data ext4 rw,nofail
#| /dev/zram0     none         swap sw               0 0
#| tmpfs          /tmp         tmpfs mode=1777       0 0
set -eu
trap 'echo "init failed with status $?"; exec sulogin' EXIT

for arg in $(cat /proc/cmdline); do
	case $arg in
	root=*) root=${arg#root=} ;;
	overlay=*) overlay=${arg#overlay=} ;;
	esac
done

# parse_options PREFIX LIST sets PREFIX_key for each key=value of a comma-separated list.
parse_options() {
	local prefix=$1 pair IFS=,
	for pair in $2; do
		case ${pair%%=*} in '' | *[!a-z_]*) return 1 ;; esac
		eval "${prefix}_${pair%%=*}=\"\${pair#*=}\""
	done
}
parse_options opt "${overlay#*:}"

grep -qw overlay /proc/filesystems || modprobe overlay
mkdir -p /ro /rw /newroot
mount -o ro "$root" /ro
mount -t "${overlay%%:*}" -o "mode=755,size=${opt_size:-50%}" overlay-rw /rw
mkdir -p /rw/upper/etc /rw/work

while IFS= read -r line; do
	set -f -- $line
	set +f
	case ${1:-#} in \#*) printf '%s\n' "$line"; continue ;; esac
	case $2:$3 in
	/:*) printf '#%s\n' "$line" ;;
	*:swap) [ "${opt_swap:-1}" = 1 ] && printf '%s\n' "$line" || printf '#%s\n' "$line" ;;
	*:ext[234] | *:vfat | *:xfs)
		options=,$4,
		[ "${opt_recurse-0}" = 0 ] || options=${options/,rw,/,ro,}
		printf '%s %s %s %s %d %d\n' "$1" "$2" "$3" "${options:1:-1}" "${5-0}" 0
		;;
	*) printf '%s\n' "$line" ;;
	esac
done </ro/etc/fstab >/rw/upper/etc/fstab

mount -t overlay -o lowerdir=/ro,upperdir=/rw/upper,workdir=/rw/work overlay /newroot
for layer in ro rw; do
	mkdir -p /newroot/media/root-$layer
	mount --move /$layer /newroot/media/root-$layer
done
trap - EXIT
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect file-match /rw/upper/etc/fstab '^LABEL=my\\040data /srv/my\\040data ext4 ro,nofail 0 0\n#/dev/zram0'
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
