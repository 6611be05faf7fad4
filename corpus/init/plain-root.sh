#!/bin/sh
# A general-purpose initramfs: parse the command line, wait for the root device, check it and hand over.
#: simi-case 1
#: include early-boot.inc
#: cmdline BOOT_IMAGE=/vmlinuz root=UUID=6f1c-77a0 rootflags=noatime,commit=30 rootfstype=ext4 ro quiet -- single
#: reply findfs times=2 status=1
#: reply findfs
#| /dev/nvme0n1p2
#: reply fsck status=1
#: file /newroot/usr/lib/systemd/systemd mode=755
#: link /newroot/sbin/init /usr/lib/systemd/systemd

export PATH=/sbin:/usr/sbin:/bin:/usr/bin

say() { [ "$quiet" = y ] || echo "init: $*"; }
panic() {
	echo "init: $*" >&2
	exec setsid cttyhack sh -i
}

for spec in proc:/proc sysfs:/sys devtmpfs:/dev tmpfs:/run; do
	mount -t "${spec%%:*}" -o nosuid "${spec%%:*}" "${spec#*:}"
done

init=/sbin/init access=ro quiet=n delay=5
set -f
set -- $(cat /proc/cmdline)
set +f
while [ $# -gt 0 ]; do
	word=$1
	shift
	case $word in
	--) break ;;
	root=* | rootflags=* | rootfstype=* | init=*) eval "${word%%=*}=\${word#*=}" ;;
	rootdelay=*[!0-9]*) say "ignoring $word" ;;
	rootdelay=*) delay=${word#*=} ;;
	ro | rw) access=$word ;;
	quiet) quiet=y ;;
	esac
done

resolve() {
	case $1 in
	UUID=* | LABEL=* | PARTUUID=*) findfs "$1" 2>/dev/null ;;
	*) [ -e "$1" ] && echo "$1" ;;
	esac
}

tries=$((delay * 10))
until device=$(resolve "${root:?no root= on the command line}"); do
	[ $((--tries)) -gt 0 ] || panic "gave up waiting for $root"
	sleep 0.1
done

fsck -a ${rootfstype:+-t "$rootfstype"} "$device"
result=$?
[ $((result & 2)) -eq 0 ] || reboot -f
[ $((result & ~3)) -eq 0 ] || panic "$device needs a manual check"

mount ${rootfstype:+-t "$rootfstype"} -o "$access${rootflags:+,$rootflags}" "$device" /newroot ||
	panic "cannot mount $device"

# An absolute link means something only inside the new root.
target=$init
while [ -L "/newroot$target" ]; do
	link=$(readlink "/newroot$target")
	case $link in /*) target=$link ;; *) target=${target%/*}/$link ;; esac
done
[ -x "/newroot$target" ] || panic "no $init on $device"

for dir in dev proc sys run; do
	mkdir -p "/newroot/$dir" && mount --move "/$dir" "/newroot/$dir"
done
exec switch_root /newroot "$init" "$@"

#: expect status 0
#: expect calls-match '^mount -t ext4 -o ro,noatime,commit=30 /dev/nvme0n1p2 /newroot$'
#: expect calls-match '^switch_root /newroot /sbin/init single\n\z'
