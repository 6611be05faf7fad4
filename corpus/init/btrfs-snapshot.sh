#!/bin/sh
# An ephemeral root on btrfs: retire the last one, prune the oldest, and start from a fresh snapshot.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=/dev/mapper/pool keep=2
#: reply btrfs args='subvolume list -o */old/0008'
#| ID 301 gen 90 top level 290 path old/0008/var/lib/machines
#| ID 302 gen 91 top level 290 path old/0008/srv/my files
#: record btrfs
#: dir /pool/@blank /pool/@root /pool/old/0008 /pool/old/0009 /pool/old/0010
#: file /pool/@persist/paths
#| /etc/machine-id
#| /var/lib/network/
#| /etc/ssh/host keys/
#: file /pool/@persist/etc/machine-id 0123

eval "$(tr ' ' '\n' </proc/cmdline | grep -E '^(root|keep)=[[:alnum:]/]+$')"
mount -t btrfs -o subvolid=5 "$root" /pool || exec sulogin
cd /pool

delete_tree() {
	local child IFS=$'\n'
	for child in $(btrfs subvolume list -o "$1" | cut -d ' ' -f 9-); do
		delete_tree "/pool/$child"
	done
	btrfs subvolume delete "$1"
}

set -- old/[0-9][0-9][0-9][0-9]
eval "newest=\${$#}"
if [ -e @root ]; then
	# A leading zero would make the number octal.
	next=$(printf 'old/%04d' $((10#${newest##*/} + 1)))
	mv @root "$next"
	set -- "$@" "$next"
fi
while [ $# -gt "${keep:-5}" ]; do
	delete_tree "$PWD/$1"
	shift
done
echo "Keeping: $*"

btrfs subvolume snapshot @blank @root
cd "$OLDPWD"
mkdir -p /newroot
mount -o subvol=@root,compress=zstd "$root" /newroot

while read -r path; do
	case $path in
	*/) mkdir -p "/pool/@persist$path" "/newroot$path" ;;
	*) mkdir -p "/newroot${path%/*}" && : >"/newroot$path" ;;
	esac
	mount --bind "/pool/@persist${path%/}" "/newroot${path%/}"
done </pool/@persist/paths
umount -l /pool
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect stdout
#| Keeping: old/0010 old/0011
#: expect calls-match 'delete .*/old/0008/srv/my files'
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
