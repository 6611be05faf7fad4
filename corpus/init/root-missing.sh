#!/bin/sh
# The root device never appears: set -e and the EXIT trap must lead to the emergency shell, with a report.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=/dev/sdz9 rootwait=3 rd.shell console=tty0 console=ttyS1,115200n8
#: file /proc/partitions
#| major minor  #blocks  name
#|
#|  254        0   20971520 vda
#|  254        1     524288 vda1
#|  254        2   20446208 vda2
set -e

stage=start
emergency() {
	status=$?
	set +e
	trap - EXIT
	{
		echo "Boot failed in stage '$stage' with status $status."
		echo "Known devices:"
		tail -n +3 /proc/partitions | while read major minor blocks name; do
			printf '  %02x%02x %6d MiB %s\n' $major $minor $((blocks >> 10)) $name
		done
	} | tee /run/boot-report
	[ -n "${shell+set}" ] || exec reboot -f
	exec sulogin "/dev/${console%%,*}"
}
trap emergency EXIT

stage=cmdline
for word in $(cat /proc/cmdline); do
	case $word in
	rd.shell) shell= ;;
	root=* | rootwait=* | console=*) export "$word" ;;
	esac
done

wait_for() {
	local left=$2
	while [ ! -e "$1" ]; do
		[ $left -gt 0 ] || return 19
		(cd /sys && mdev -s)
		sleep 1
		left=$(expr $left - 1) || :
	done
}

stage=devices
wait_for /dev/optional-key 0 || echo "No key device; going on."
stage=root
wait_for "$root" "${rootwait:-30}"
mount "$root" /newroot
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect file-match /run/boot-report "^Boot failed in stage 'root' with status 19"
#: expect stdout-match '^  fe02  19967 MiB vda2$'
#: expect calls-match '^sulogin /dev/ttyS1\n\z'
