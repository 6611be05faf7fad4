#!/bin/sh
# A/B slots: the updated slot has used its last try, so the boot falls back to the old one.
#: simi-case 1
#: include early-boot.inc
#: record fw_setenv
#: reply fw_printenv
#| BOOT_ORDER=B A
#| BOOT_A_LEFT=3
#| BOOT_B_LEFT=1
#| bootargs=console=ttyS0,115200 panic=5
#| upgrade_available=1
#: reply mount args='* /dev/disk/by-partlabel/system_b *' status=255
#: file /newroot/etc/os-release
#| NAME="Field Unit"
#| VERSION_ID=4.2.1
set -u -o pipefail

log() { printf '<%d>ab-boot: %s\n' "$1" "$2" >>/dev/kmsg; }

while IFS== read -r key value; do
	case $key in BOOT_* | upgrade_available) export "env_$key=$value" ;; esac
done < <(fw_printenv)

tries_left() { eval "echo \${env_BOOT_$1_LEFT:-0}"; }

try_slot() {
	local slot=$1 left=$(tries_left $1)
	local device=/dev/disk/by-partlabel/system_$(echo $slot | tr AB ab)
	[ $left -gt 0 ] || { log 4 "slot $slot has no tries left"; return 1; }
	# The count goes down before the attempt: a hang must count as a failure too.
	fw_setenv BOOT_${slot}_LEFT $((left - 1)) || return
	mount -o ro $device /newroot || { log 3 "$FUNCNAME: slot $slot: mount gave $?"; return 1; }
}

booted= failed=
for slot in $env_BOOT_ORDER; do
	if try_slot $slot; then booted=$slot; break; fi
	failed="$failed $slot"
done
[ -n "$booted" ] || { log 0 "no slot boots"; exec reboot -f recovery; }

if [ -n "$failed" ] && [ "${env_upgrade_available-0}" = 1 ]; then
	fw_setenv BOOT_ORDER "$booted$failed"
	fw_setenv upgrade_available 0
fi

version=$(. /newroot/etc/os-release && echo "$NAME $VERSION_ID")
log 6 "booting $version from slot $booted${NAME+ (leaked)}"
mkdir -p /run/ab
cat >/run/ab/state <<-EOF
	slot=$booted
	rolled_back=$([ -n "$failed" ] && echo yes || echo no)
EOF
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect file /dev/kmsg
#| <3>ab-boot: try_slot: slot B: mount gave 255
#| <6>ab-boot: booting Field Unit 4.2.1 from slot A
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
