#!/bin/sh
# LVM on a software mirror that comes up degraded; the root's name has doubled dashes.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=/dev/mapper/vg--main-root--fs rd.md.degraded=yes
#: record mdadm lvm
#: file /etc/mdadm.conf
#| DEVICE partitions
#| ARRAY /dev/md0 metadata=1.2 \
#|       UUID=3aaa0122:29827cfa
#| ARRAY /dev/md1 metadata=1.2 UUID=9f00e1d2:0b6c11aa
#: file /proc/mdstat
#| Personalities : [raid1]
#| md0 : active raid1 sdb1[1] sda1[0]
#|       523264 blocks super 1.2 [2/2] [UU]
#| md1 : inactive sda2[0](S)
#|       976105472 blocks super 1.2 [2/1] [U_]
#| unused devices: <none>
#: reply lvm args='lvs *'
#|   vg-main|root-fs|-wi-------
#|   vg-main|swap|-wi-------
#|   vg-main|before-upgrade|swi---s---

getarg() {
	local word found=1 value
	for word in $(cat /proc/cmdline); do
		[ "${word%%=*}" = "$1" ] && value=${word#*=} found=0
	done
	echo "$value"
	return $found
}

modprobe raid1
# Without -r, read joins the continued line.
while read keyword array rest; do
	[ "$keyword" = ARRAY ] || continue
	mdadm --assemble --no-degraded "$array" --uuid="${rest##*UUID=}"
done </etc/mdadm.conf

degraded=$(
	while read -r first second third; do
		case "$first $second" in
		md[0-9]*\ :) array=$first ;;
		*" blocks") case $third in *\[*_*\]) echo $array ;; esac ;;
		esac
	done </proc/mdstat
)
for array in $degraded; do
	case $(getarg rd.md.degraded) in
	1 | y | yes | true) echo "Starting $array degraded."; mdadm --run /dev/$array ;;
	*) exec sulogin ;;
	esac
done

root=$(getarg root) || exec sulogin
name=${root#/dev/mapper/}
name=${name//--/$'\1'}
group=${name%%-*} volume=${name#*-}
group=${group//$'\1'/-} volume=${volume//$'\1'/-}

lvm lvs --noheadings --separator '|' -o vg_name,lv_name,lv_attr | while IFS=' |' read vg lv attributes; do
	[ "$vg" = "$group" -a "${attributes:0:1}" != s ] || continue
	lvm lvchange -ay --sysinit "$vg/$lv"
done

mkdir /newroot
mount -r "/dev/$group/$volume" /newroot && exec switch_root /newroot /sbin/init
exec sulogin

#: expect status 0
#: expect stdout
#| Starting md1 degraded.
#: expect calls-match '^mount -r /dev/vg-main/root-fs /newroot\nswitch_root /newroot /sbin/init\n\z'
