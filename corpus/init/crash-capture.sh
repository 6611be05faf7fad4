#!/bin/sh
# The capture kernel's init: save the crashed kernel's log and memory, keep the newest dumps, and reboot.
#: simi-case 1
#: include early-boot.inc
#: file /proc/vmcore core
#: reply date 2025-03-09-0415
#: reply vmcore-dmesg
#| [  812.004] BUG: unable to handle page fault
#| [  812.009] Kernel panic - not syncing: Fatal exception
#: reply makedumpfile args='-l *' status=1
#: reply makedumpfile pages
#: file /etc/kdump.conf
#| ext4 LABEL=crash     # a partition of its own
#| path /dumps
#| core_collector makedumpfile -l -d 31
#| fallback_collector makedumpfile -c -d 31
#| keep 2
#| failure_action shell
#: dir /mnt/dumps/2024-11-30-2210 /mnt/dumps/2025-01-02-0830

exec 3>&1 &>/run/kdump.log
progress() { echo "kdump: $*" >&3; echo "$*"; }

final_action='reboot -f'
while read -r directive value; do
	value=${value%%#*}
	value=${value%"${value##*[![:space:]]}"}
	case $directive in
	ext[234] | xfs) type=$directive target=$value ;;
	path | keep | *_collector) readonly "$directive=$value" ;;
	failure_action) case $value in shell) on_failure=sulogin ;; *) on_failure="$value -f" ;; esac ;;
	esac
done </etc/kdump.conf

[ -s /proc/vmcore ] || exec $final_action
mount -t "$type" "$target" /mnt || exec $on_failure
directory=/mnt$path/$(date +%F-%H%M)
(umask 077 && mkdir -p "$directory")

ls -r "/mnt$path" | { n=0; while read old; do [ $((n += 1)) -le $keep ] || rm -rf "/mnt$path/${old:?}"; done; }

vmcore-dmesg /proc/vmcore >"$directory/dmesg"
progress "cause:$(grep panic "$directory/dmesg" | cut -d: -f2)"

# The status of the pipeline's first command travels on descriptor 4.
save() {
	local status
	status=$({ { "$@" -F /proc/vmcore; echo $? >&4; } | tr a-z A-Z >"$directory/vmcore.partial"; } 4>&1)
	[ "$status" -eq 0 ] && mv "$directory/vmcore.partial" "$directory/vmcore"
}

for collector in "$core_collector" "$fallback_collector"; do
	if save $collector; then
		progress "saved with '$collector'"
		sync
		umount /mnt
		exec $final_action
	fi
	progress "'$collector' failed"
done
exec $on_failure

#: expect status 0
#: expect file /mnt/dumps/2025-03-09-0415/vmcore PAGES
#: expect absent /mnt/dumps/2024-11-30-2210
#: expect calls-match '^umount /mnt\nreboot -f\n\z'
