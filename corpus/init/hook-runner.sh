#!/bin/sh
# A modular initramfs: hook scripts name their prerequisites, and the runner sorts and runs them.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=/dev/vg/root break=never
#: record udevadm vgchange cryptsetup
#: file /scripts/functions
#| log_begin() { printf 'Begin: %s ... ' "$*"; }
#| log_end() { echo done.; }
#| prereqs() { [ "$1" != prereqs ] || { echo "$PREREQ"; exit 0; }; }
#: file /scripts/top/crypt
#| #!/bin/sh
#| PREREQ="udev keymap"
#| . /scripts/functions; prereqs "$@"
#| cryptsetup open /dev/sda2 pv
#: file /scripts/top/a-lvm
#| #!/bin/sh
#| PREREQ="crypt udev"
#| . /scripts/functions; prereqs "$@"
#| vgchange -ay
#| echo "ROOT=/dev/mapper/vg-${ROOT##*/}" >>/conf/param.conf
#: file /scripts/top/udev
#| #!/bin/sh
#| . /scripts/functions; prereqs "$@"
#| udevadm settle
#: file /scripts/top/udev.orig
#| #!/bin/sh
#| echo never
#: file /conf/conf.d/mode
#| BOOT=local
#: file /scripts/local
#| mountroot() { run_scripts /scripts/top; run_scripts /scripts/premount; mount -r "$ROOT" "$rootmnt"; }

export ROOT= rootmnt=/newroot
for conf in /conf/conf.d/*; do [ -f "$conf" ] && . "$conf"; done
. /scripts/functions
for x in $(cat /proc/cmdline); do
	case $x in root=*) ROOT=${x#root=} ;; break=*) break=${x#break=} ;; esac
done

maybe_break() { case ",$break," in *,$1,*) sulogin ;; esac; }

visit() {
	local script=$1 needed
	case " $ordered " in *" $script "*) return ;; esac
	[ -x "$directory/$script" ] || return 0
	for needed in $("$directory/$script" prereqs); do visit "$needed"; done
	ordered="$ordered $script"
}

run_scripts() {
	local directory=$1 ordered= path
	[ -d "$directory" ] || return 0
	for path in "$directory"/*; do
		case ${path##*/} in *[![:alnum:]_-]*) continue ;; esac
		visit "${path##*/}"
	done
	for path in $ordered; do
		log_begin "Running $path"
		"$directory/$path"
		[ -e /conf/param.conf ] && . /conf/param.conf
		log_end
	done
}

maybe_break mount
. /scripts/${BOOT}
mkdir -p $rootmnt
mountroot
unset ROOT BOOT break
exec switch_root $rootmnt /sbin/init "$@" <>/dev/console >&0 2>&0

#: expect status 0
#: expect calls
#| udevadm settle
#| cryptsetup open /dev/sda2 pv
#| vgchange -ay
#| mount -r /dev/mapper/vg-root /newroot
#| switch_root /newroot /sbin/init
