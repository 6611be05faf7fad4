#!/bin/sh
# A laptop: load drivers from modalias files, offer the swap file to the kernel for resume, then boot afresh.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=fe02 resume=/dev/vda2 resume_offset=34816 modprobe.blacklist=nouveau,pc-spkr i915.enable_psr=0 i915.fastboot=1 acpi_osi="Windows 2020"
#: file /sys/devices/pci0/00:02.0/modalias $'pci:v00008086d00009A49bc03sc00\n'
#: file /sys/devices/pci0/01:00.0/modalias $'pci:v000010DEd00001F95bc03sc02\n'
#: file /sys/devices/pci0/02:00.0/modalias $'pci:v0000144Dd0000A808bc01sc08\n'
#: file /sys/devices/platform/spkr/modalias $'platform:pcspkr\n'
#: file /etc/modules.alias
#| alias pci:v00008086d00009A[4-7]?bc03* i915
#| alias pci:v000010DEd*bc03sc* nouveau
#| alias pci:v*d*bc01sc08* nvme
#| alias platform:pcspkr pc_spkr
#: file /sys/class/block/vda2/dev $'254:2\n'
#: file /sys/dev/block/254:2/uevent
#| MAJOR=254
#| MINOR=2
#| DEVNAME=vda2
#: dir /sys/power

# The kernel's command line may quote a value with spaces.
eval "set -- $(cat /proc/cmdline)"
for word; do
	case $word in
	modprobe.blacklist=*) blacklist=,${word#*=}, ;;
	root=* | resume=* | resume_offset=*) eval "${word%%=*}"='${word#*=}' ;;
	noresume) resume= ;;
	[a-z]*.*=*) module=${word%%.*}; eval "options_$module=\"\$options_$module \${word#*.}\"" ;;
	*=*\ *) echo "Leaving '$word' to the kernel." ;;
	esac
done

drivers_for() {
	while read -r _ pattern module; do
		case $1 in $pattern) echo $module ;; esac
	done </etc/modules.alias
}

find /sys/devices -name modalias | sort | while read -r file; do
	drivers_for "$(cat "$file")"
done | while read module; do
	case ${blacklist//-/_} in *,$module,*) continue ;; esac
	eval modprobe $module \$options_$module
done

if [ -n "$resume" ] && read number <"/sys/class/block/${resume##*/}/dev"; then
	echo "${resume_offset:-0}" >/sys/power/resume_offset
	# With an image in the swap file, this write does not return.
	echo "$number" >/sys/power/resume
fi

case $root in
[[:xdigit:]][[:xdigit:]][[:xdigit:]][[:xdigit:]])
	root=/dev/$(. /sys/dev/block/$((0x$root >> 8)):$((16#$root & 0xff))/uevent; echo $DEVNAME)
	;;
esac
mkdir /newroot
mount -r $root /newroot
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect file /sys/power/resume $'254:2\n'
#: expect calls-match '\Amodprobe i915 \S*enable_psr=0\S* \S*fastboot=1\S*\nmodprobe nvme\nmount -r /dev/vda2 '
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
