#!/bin/sh
# A rescue image: a console menu, answered with a wrong choice, a check, a repair and then a shell.
#: simi-case 1
#: include early-boot.inc
#: record loadkmap chroot
#: reply blkid
#| /dev/sda1: LABEL="EFI" UUID="A1B2-C3D4" TYPE="vfat"
#| /dev/sda2: LABEL="Root Disk" UUID="0c5e" TYPE="ext4"
#| /dev/sda3: UUID="77fe" TYPE="swap"
#: reply e2fsck status=1
#: stdin
#| 9
#| l
#| c
#| 2
#| m
#| two
#| m
#| 2
#| s

bold=$'\033[1m' plain=$'\033[0m'
count=0
while IFS=: read -r device tags; do
	LABEL= TYPE=
	eval "$tags"
	[ "$TYPE" = swap ] && continue
	let count++
	eval "device_$count=\$device type_$count=\$TYPE label_$count=\${LABEL:-none}"
done <<EOF
$(blkid)
EOF

list() {
	local i=0
	while [ $((++i)) -le $count ]; do
		eval "printf '%2d) %-12s %-6s %s\n' $i \"\$device_$i\" \"\$type_$i\" \"\$label_$i\""
	done
}

pick() {
	echo -n "Which one [1-$count]? "
	read -r n
	if ! [ "$n" -ge 1 ] 2>/dev/null || [ "$n" -gt $count ]; then
		echo -e "\n\tNo such entry: $n"
		return 1
	fi
	eval "device=\$device_$n type=\$type_$n"
}

trap 'echo; echo Interrupted.' INT
while printf '%s[l]ist [c]heck [m]ount [s]hell [r]eboot%s\n' "$bold" "$plain" && read -r choice; do
	case $choice in
	[lL]) list ;;
	[cC])
		pick || continue
		case $type in
		ext?) e2fsck -p "$device" ;;
		*) "fsck.$type" "$device" ;;
		esac
		case $? in 0) echo clean ;; 1) echo repaired ;; *) echo damaged ;; esac
		;;
	[mM])
		pick && mkdir -p /mnt/system && mount -t "$type" "$device" /mnt/system &&
			for fs in dev proc sys; do mount --rbind /$fs /mnt/system/$fs; done
		;;
	[sS]) PS1='(rescue) \w # ' exec setsid cttyhack sh -l ;;
	[rR]) break ;;
	*) echo "Unknown choice '$choice'." ;;
	esac
done
exec reboot -f

#: expect status 0
#: expect stdout-match '^ 2\) /dev/sda2 +ext4 +Root Disk$'
#: expect stdout-match 'repaired$'
#: expect calls-match '^mount --rbind /sys /mnt/system/sys\nsetsid cttyhack sh -l\n\z'
