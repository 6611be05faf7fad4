#!/bin/sh
# Live media: probe every disk for the image's marker, copy the image to memory, and loop-mount its layers.
#: simi-case 1
#: include early-boot.inc
#: cmdline boot=live toram live-id=2f9c locales=de_DE.UTF-8,en_US.UTF-8 nomodeset
#: record eject
#: file /sys/block/loop0/removable 0
#: file /sys/block/sda/removable 0
#: dir /sys/block/sda/sda1
#: file /sys/block/sr0/removable 1
#: file /sys/block/sdb/removable 1
#: dir /sys/block/sdb/sdb1
#: reply blkid args='* /dev/sr0' iso9660
#: reply blkid args='* /dev/sdb1' vfat
#: reply blkid status=2
#: file /media/sdb1/live/id 0000
#: file /media/sr0/live/id 2f9c
#: file /media/sr0/live/10-base.squashfs base
#: file '/media/sr0/live/20-desktop apps.squashfs' desktop
#: file /proc/meminfo
#| MemTotal:        4028360 kB
#| MemAvailable:    3611204 kB
#: reply losetup times=1 /dev/loop0
#: reply losetup /dev/loop1

mount -t proc proc /proc
mount -t sysfs sysfs /sys
read -r cmdline </proc/cmdline

has() { [[ " $cmdline " == *\ $1\ * ]]; }
option() {
	local rest=" $cmdline"
	[ "${rest#* "$1"=}" != "$rest" ] || return
	rest=${rest##* "$1"=}
	echo "${rest%% *}"
}

# Removable devices come first, so that an installed copy does not win over the stick.
candidates() {
	local want disk part
	for want in 1 0; do
		for disk in /sys/block/*; do
			case ${disk##*/} in loop* | ram* | fd[0-9]) continue ;; esac
			[ "$(cat "$disk/removable")" = $want ] || continue
			for part in "$disk" "$disk/${disk##*/}"*; do
				[ -d "$part" ] && echo "${part##*/}"
			done
		done
	done
}

medium=
for name in $(candidates); do
	type=$(blkid -o value -s TYPE "/dev/$name") || continue
	mkdir -p "/media/$name"
	mount -r -t "$type" "/dev/$name" "/media/$name" || continue
	if [ "$(cat "/media/$name/live/id" 2>/dev/null)" = "$(option live-id)" ]; then
		medium=/media/$name
		break
	fi
	umount "/media/$name"
done
[ -n "$medium" ] || { echo "No live medium found."; exec sulogin; }

images=$medium/live
if has toram; then
	while read -r key kilobytes _; do
		[ "$key" = MemAvailable: ] && break
	done </proc/meminfo
	need=$(($(cat "$images"/*.squashfs | wc -c) / 1024 + 256 * 1024))
	if [ "$kilobytes" -gt $need ]; then
		mkdir -p /run/live/ram
		mount -t tmpfs -o size=${need}k live /run/live/ram
		cp "$images"/*.squashfs /run/live/ram/
		images=/run/live/ram
		umount "$medium" && eject "/dev/${medium##*/}"
	fi
fi

lower=
for image in "$images"/*.squashfs; do
	layer=$(basename "$image" .squashfs)
	layer=/run/live/layers/${layer// /_}
	mkdir -p "$layer"
	mount -t squashfs "$(losetup -r -f --show "$image")" "$layer"
	lower=$layer${lower:+:}$lower
done
mkdir -p /run/live/rw /run/live/work /newroot/etc
mount -t overlay -o "lowerdir=$lower,upperdir=/run/live/rw,workdir=/run/live/work" live /newroot

locales=$(option locales)
echo "LANG=${locales%%,*}" >/newroot/etc/locale.conf
exec switch_root /newroot "$(option init || echo /sbin/init)"

#: expect status 0
#: expect file /newroot/etc/locale.conf
#| LANG=de_DE.UTF-8
#: expect calls-match 'lowerdir=/run/live/layers/20-desktop_apps:/run/live/layers/10-base,'
#: expect calls-match '^eject /dev/sr0$'
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
