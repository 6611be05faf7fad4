#!/bin/sh
# Unlock the volumes of crypttab by key file or by passphrase; the first passphrase is mistyped.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=/dev/mapper/system
#: file /etc/crypttab
#| # name  source              key          options
#| system  UUID=11aa-22bb      none         luks,discard,tries=3
#| home    /dev/sdb1           /keys/home   luks,keyfile-offset=512
#| backup  /dev/sdc1           none         noauto
#: file /keys/home mode=600 secret
#: reply cryptsetup args='open * system' times=1 status=2 stdin=log
#: reply cryptsetup args='open * system' stdin=log
#: reply cryptsetup
#: stdin
#| wrong guess
#|   c0rrect \horse $battery *

modprobe -a dm-crypt aes xts

ask() {
	local secret
	IFS= read -r -s -p "Passphrase for $1: " secret || return
	printf '%s\n' "$secret"
}

unlock() {
	local name=$1 source=$2 key=$3 options=$4 tries=1 option
	case $source in *=*) source=/dev/disk/by-$(echo "${source%%=*}" | tr A-Z a-z)/${source#*=} ;; esac
	set --
	for option in ${options//,/ }; do
		case $option in
		noauto) return 0 ;;
		discard) set -- "$@" --allow-discards ;;
		keyfile-offset=* | header=*) set -- "$@" "--$option" ;;
		tries=*) tries=${option#tries=} ;;
		esac
	done
	cryptsetup isLuks "$source" || return
	if [ -r "$key" ]; then
		cryptsetup open "$@" --key-file "$key" "$source" "$name" && return
	fi
	while let 'tries-- > 0'; do
		ask "$name" | cryptsetup open "$@" "$source" "$name" && return
		echo "No key for $name with this passphrase; $tries left."
	done
	return 1
}

# The table is on descriptor 3, which leaves the console to the prompt.
while read -r name source key options <&3; do
	[ "${name###}" = "$name" ] && [ -n "$name" ] || continue
	unlock "$name" "$source" "$key" "$options" 3<&- || {
		echo "Cannot unlock $name."
		exec poweroff -f
	}
done 3</etc/crypttab
rm -rf /keys

root=$(sed 's/.*root=\([^ ]*\).*/\1/' /proc/cmdline)
mkdir /newroot && mount -r "$root" /newroot
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect stdout
#| No key for system with this passphrase; 2 left.
#: expect absent /keys
#: expect calls-match '^<   c0rrect \\horse \$battery \*$'
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
