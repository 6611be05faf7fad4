#!/bin/sh
# A router's pre-init: hook lists kept in variables, flash partitions by name, and a button for failsafe mode.
#: simi-case 1
#: include early-boot.inc
#: record ubiattach pivot_root ip telnetd chroot
#: file /proc/mtd
#| dev:    size   erasesize  name
#| mtd0: 00080000 00020000 "u-boot"
#| mtd1: 00400000 00020000 "kernel"
#| mtd2: 07a00000 00020000 "rootfs_data"
#: file /sys/class/leds/green:status/trigger none
#: file /sys/class/gpio/gpio12/value $'1\n'
#: file /etc/preinit.d/10_led
#| blink() { echo timer >"/sys/class/leds/$status_led/trigger"; echo "$1" >"/sys/class/leds/$status_led/delay_on"; }
#| led_booting() { blink 200; }
#| led_failsafe() { blink 50; }
#| hook_add main led_booting
#| hook_add failsafe led_failsafe
#: file /etc/preinit.d/30_button
#| wait_for_button() {
#|   local key
#|   echo "Press [f] and Enter for failsafe mode"
#|   read -t 2 -n 1 key
#|   [ "$key" = f -o "$(cat /sys/class/gpio/gpio12/value)" = 0 ] && FAILSAFE=true
#|   [ "$FAILSAFE" != true ] || hook_run failsafe
#| }
#| hook_add main wait_for_button
#: file /etc/preinit.d/80_overlay
#| mount_overlay() {
#|   local index size
#|   find_mtd rootfs_data index size || return
#|   echo "overlay: mtd$index, $((size / 1024 / 1024)) MiB"
#|   ubiattach -m $index && mount -t ubifs ubi0:data /overlay
#| }
#| hook_add main mount_overlay
#| hook_add main led_booting
#: stdin x

status_led=green:status

append() {
	local variable=$1 value=$2 separator=${3:- }
	eval "export -n -- \"$variable=\${$variable:+\${$variable}\${value:+\$separator}}\$value\""
}

hook_add() { append "hooks_$1" "$2"; }

hook_shift() {
	local list
	eval "list=\$hooks_$1"
	[ -n "$list" ] || return 1
	local first=${list%% *}
	[ "$first" = "$list" ] && list= || list=${list#* }
	export -n "hooks_$1=$list" "$2=$first"
}

hook_run() {
	local hook ran
	while hook_shift "$1" hook; do
		eval "ran=\$ran_$hook"
		[ -n "$ran" ] && continue
		export -n "ran_$hook=1"
		$hook "$1"
	done
}

find_mtd() {
	local line="$(grep "\"$1\"" /proc/mtd)"
	[ -n "$line" ] || return 1
	set -- "$2" "$3" $line
	eval "$1=${3//[!0-9]/} $2=$((0x$4))"
}

failsafe_shell() { ip address add 192.168.1.1/24 dev lan; exec telnetd -F -l /bin/login; }
hook_add failsafe failsafe_shell

for part in /etc/preinit.d/*; do . $part; done
hook_run main
pivot_root /overlay /overlay/rom
exec chroot . /sbin/init

#: expect status 0
#: expect stdout-match '^overlay: mtd2, 122 MiB$'
#: expect calls-match '^ubiattach -m 2$'
#: expect calls-match '^chroot . /sbin/init\n\z'
