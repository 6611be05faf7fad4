#!/bin/sh
# A recovery image: obey the command file that the main system left, wipe the data but for a keep list, reboot.
#: simi-case 1
#: include early-boot.inc
#: record mkfs.f2fs blkdiscard
#: file /cache/recovery/command
#| -w
#| -k
#| etc/wifi/*.conf
#| -k
#| calibration
#| -rsold to a new owner
#: file '/data/etc/wifi/home net.conf' psk
#: file /data/etc/wifi/notes.txt notes
#: file /data/calibration/imu offsets
#: file /data/.history secret
#: file /data/..odd secret
#: file /data/-rf secret
#: file /data/photos/1.jpg picture

bar() {
	local done=$(($1 * 20 / $2))
	printf '[%-20s] %3d%% %s\n' "$(printf "%${done}s" '' | tr ' ' '#')" $((100 * $1 / $2)) "$3"
}

mount /dev/block/cache /cache
IFS='
'
set -f
set -- $(cat /cache/recovery/command)
set +f
wipe=false keep=
while getopts :wk:r: option; do
	case $option in
	w) wipe=true ;;
	k) keep=$keep$OPTARG$IFS ;;
	r) reason=$OPTARG ;;
	:) echo "-$OPTARG needs a value"; exec sulogin ;;
	\?) echo "ignoring -$OPTARG" ;;
	esac
done

step_save() {
	mkdir /run/kept
	for path in $keep; do
		[ -e "$path" ] && cp -a --parents -- "$path" /run/kept
	done
	:
}
step_erase() { rm -rf -- * .[!.]* ..?* && blkdiscard /dev/block/data; }
step_format() { mkfs.f2fs -f -l data /dev/block/data; }
step_restore() { cp -a /run/kept/. . && rm -r /run/kept; }

if $wipe; then
	mount /dev/block/data /data && cd /data || exec sulogin
	set -- save erase format restore
	for step; do
		step_$step || { echo "Step $step failed."; exec sulogin; }
		bar $((++finished)) $# $step
	done
	echo "wiped: ${reason:-no reason given}" >>/cache/recovery/last_log
fi
rm /cache/recovery/command
sync
exec reboot -f

#: expect status 0
#: expect stdout-match '^\[#{20}\] 100% restore$'
#: expect exists '/data/etc/wifi/home net.conf' /data/calibration/imu
#: expect absent /data/.history /data/..odd /data/-rf /data/photos /data/etc/wifi/notes.txt
#: expect calls-match '^reboot -f\n\z'
