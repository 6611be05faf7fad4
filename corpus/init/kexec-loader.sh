#!/bin/sh
# Linux as a boot loader: read the loader entries, take the newest that is not marked bad, and kexec it.
#: simi-case 1
#: include early-boot.inc
#: record kexec
#: file /boot/loader/loader.conf $'timeout 0\r\ndefault os-*\r\n'
#: file /boot/loader/entries/os-6.9.12.conf
#| title   OS (old)
#| version 6.9.12
#| linux   /6.9.12/linux
#: file /boot/loader/entries/os-6.10.3.conf
#| # The last good kernel.
#| title   OS "stable"
#| version 6.10.3
#| linux   /6.10.3/linux
#| initrd  /microcode
#| initrd  /6.10.3/initrd
#| options root=LABEL=os rw
#| options quiet $extra
#: file /boot/loader/entries/os-6.11.0+0-3.conf
#| version 6.11.0
#| linux   /6.11.0/linux
#: file /boot/loader/entries/memtest.conf
#| version 7.0
#: file /boot/microcode ucode-
#: file /boot/6.10.3/initrd archive

CR=$(printf '\r')
mount -r LABEL=boot /boot || exec sulogin

# values FILE KEY prints the value of each line with that key.
values() {
	local key value
	while read -r key value || [ -n "$key" ]; do
		[ "$key" = "$2" ] && printf '%s\n' "${value%$CR}"
	done <"$1"
	return 0
}

newer() {
	local left=$1. right=$2.
	while [ -n "$left$right" ]; do
		local a=${left%%.*} b=${right%%.*}
		[ ${a:-0} -ne ${b:-0} ] && return $((a < b))
		left=${left#*.} right=${right#*.}
	done
	false
}

best= best_version=0
for entry in /boot/loader/entries/$(values /boot/loader/loader.conf default).conf; do
	case $entry in *+0-*.conf | *+0.conf) echo "Skipping ${entry##*/}: no tries left"; continue ;; esac
	version=$(values "$entry" version)
	newer "$version" "$best_version" && best=$entry best_version=$version
done
[ -f "$best" ] || exec sulogin

echo "Booting $(values "$best" title), $best_version"
values "$best" initrd | while read -r part; do cat "/boot$part"; done >/run/initrd
kexec -l "/boot$(values "$best" linux)" --initrd=/run/initrd --command-line="$(echo $(values "$best" options))" ||
	exec sulogin
umount -a
exec kexec -e

#: expect status 0
#: expect stdout-match '^Booting OS "stable", 6.10.3$'
#: expect file /run/initrd ucode-archive
#: expect calls-match 'root=LABEL=os rw quiet \$extra'
#: expect calls-match '^kexec -e\n\z'
