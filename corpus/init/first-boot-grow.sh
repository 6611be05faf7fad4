#!/bin/sh
# A cloud image's first boot: grow the last partition to the disk's end and give the machine an identity.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=/dev/nvme0n1p3 ds=nocloud;h=web-03;i=i-0a1b
#: record partx resize2fs
#: file /sys/block/nvme0n1/size $'8589934592\n'
#: reply sfdisk args='--dump *'
#| label: gpt
#| last-lba: 4194270
#|
#| /dev/nvme0n1p1 : start=        2048, size=        2048, type=21686148, name="BIOS boot"
#| /dev/nvme0n1p2 : start=        4096, size=      258048, type=C12A7328
#| /dev/nvme0n1p3 : start=      262144, size=     3930112, type=4F68BCE3, name="root"
#: reply sfdisk stdin=log
#: file /sys/class/dmi/id/product_uuid $'EC2A1B3C-0D4E-5F60-7182-93A4B5C6D7E8\n'
#: file /newroot/etc/machine-id
set -e

read -r cmdline </proc/cmdline
root=${cmdline#*root=} root=${root%% *}
number=${root##*[!0-9]}
disk=${root%"$number"}
case $disk in *[0-9]p) disk=${disk%p} ;; esac

human() {
	local size=$(($1 * 512)) unit
	for unit in B KiB MiB GiB TiB; do
		[ $size -lt 10240 ] && break
		size=$(((size + 512) / 1024))
	done
	echo $size $unit
}

grow() (
	table=$(sfdisk --dump "$disk")
	last=0
	while IFS=' ,=' read -r device _ _ start _ size _; do
		[ "${device#"$disk"}" != "$device" ] || continue
		last=$((start > last ? start : last))
		[ "$device" != "$root" ] || from=$start old=$size
	done <<-EOF
		$table
	EOF
	[ "$from" -eq $last ] || { echo "$root is not the last partition"; exit 1; }
	new=$((($(cat "/sys/block/${disk##*/}/size") - 34 - from) & ~2047))
	[ $((new - old)) -gt 20480 ] || exit 0
	trap 'test $? = 0 || printf "%s\n" "$table" | sfdisk --force "$disk"' EXIT
	echo "Growing $root from $(human $old) to $(human $new)."
	echo "$from,$new" | sfdisk --no-reread -N "$number" "$disk" && partx -u "$disk"
)

if grow; then grown=yes; fi
mount "$root" /newroot
[ -z "$grown" ] || resize2fs "$root"

if [ ! -s /newroot/etc/machine-id ]; then
	tr -d - </sys/class/dmi/id/product_uuid | tr A-F a-f >/newroot/etc/machine-id
	seed=${cmdline##*ds=}
	(IFS=';'; for item in ${seed%% *}; do case $item in h=*) echo "${item#h=}" ;; esac; done) >/newroot/etc/hostname
fi
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect stdout
#| Growing /dev/nvme0n1p3 from 1919 MiB to 4096 GiB.
#: expect file /newroot/etc/hostname $'web-03\n'
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
