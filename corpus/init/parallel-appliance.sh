#!/bin/sh
# An appliance that probes its hardware in parallel, with a FIFO for the log, before it starts its supervisor.
#: simi-case 1
#: include early-boot.inc
#: record runsvdir watchdog
#: file /sys/bus/i2c/0-0050/eeprom $'model=K7\nrev=3\n'
#: file /sys/class/thermal/zone0/temp $'48250\n'
#: dir /etc/sv/ui /etc/sv/modem /etc/sv/logger /etc/sv/camera

mkdir -p /run/probe /run/service
mkfifo /run/log
sort </run/log >/run/boot.log &
logger=$!
exec 7>/run/log
log() { echo "$probe: $*" >&7; }

probe_board() {
	. /sys/bus/i2c/0-0050/eeprom
	log "$model revision $rev"
	[ "$rev" -ge 2 ] && echo ui camera
}
probe_thermal() {
	read milli </sys/class/thermal/zone0/temp
	log "$((milli / 1000)).$((milli % 1000 / 100)) C"
	[ $milli -lt 85000 ]
}
probe_modem() {
	set -- /sys/class/wwan/*
	[ -e "$1" ] || exit 19
	echo modem
}

jobs=
for probe in board thermal modem; do
	(
		trap 'log "finished with $?"' EXIT
		"probe_$probe" >/run/probe/$probe
	) &
	jobs="$jobs $probe:$!"
done

missing=
for job in $jobs; do
	wait ${job#*:} || missing="$missing ${job%:*}($?)"
done
exec 7>&-
wait $logger
rm /run/log
case $missing in *thermal*) exec poweroff -f ;; esac
echo "Missing:${missing:- nothing}"

for service in logger $(cat /run/probe/*); do ln -s /etc/sv/$service /run/service/; done
watchdog -t 10 /dev/watchdog
exec env - PATH=/bin:/sbin runsvdir -P /run/service

#: expect status 0
#: expect file /run/boot.log
#| board: K7 revision 3
#| board: finished with 0
#| modem: finished with 19
#| thermal: 48.2 C
#| thermal: finished with 0
#: expect calls-match '^runsvdir -P /run/service\n\z'
