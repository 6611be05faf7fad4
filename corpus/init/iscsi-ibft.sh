#!/bin/sh
# Boot from a SAN: take the network and the targets from the firmware's table, log in, and use multipath.
#: simi-case 1
#: include early-boot.inc
#: record ip multipath
#: reply iscsistart args='* -a 2001:db8::7 *' times=1 status=8
#: record iscsistart
#: file /sys/firmware/ibft/initiator/initiator-name $'iqn.2024-01.com.example:node4\n'
#: file /sys/firmware/ibft/ethernet0/mac $'52:54:00:AB:cd:01\n'
#: file /sys/firmware/ibft/ethernet0/ip-addr $'198.51.100.4\n'
#: file /sys/firmware/ibft/ethernet0/vlan $'40\n'
#: file /sys/class/net/eth1/address $'52:54:00:ab:cd:01\n'
#: file /sys/class/net/eth0/address $'52:54:00:ab:cd:00\n'
#: cmdline netroot=iscsi:node4:s3cr=t@198.51.100.9::3261:2:iqn.2024-01.com.example:disk netroot=iscsi:[2001:db8::7]::::iqn.2024-01.com.example:disk root=/dev/mapper/mpatha-part1

ibft=/sys/firmware/ibft
attr() { [ -r "$2" ] && read -r "$1" <"$2"; }

function configure_nic {
	local mac address vlan nic other
	attr mac $1/mac && attr address $1/ip-addr || return
	mac=$(tr '[:upper:]' '[:lower:]' <<-EOF
		$mac
	EOF
	)
	for nic in /sys/class/net/*; do
		attr other $nic/address && [ $other == $mac ] && break
	done
	nic=${nic##*/}
	ip link set $nic up
	if attr vlan $1/vlan && [ $vlan != 0 ]; then
		ip link add link $nic name $nic.$vlan type vlan id $vlan
		nic=$nic.$vlan
	fi
	ip address add $address/24 dev $nic
}

# [user:password@]server:protocol:port:lun:target, where both server and target may hold colons.
function login {
	local rest=$1 credentials server port target
	case $rest in *@*) credentials=${rest%@*} rest=${rest##*@} ;; esac
	case $rest in
	"["*) server=${rest%%]*}; server=${server#[}; rest=${rest#*]:} ;;
	*) server=${rest%%:*} rest=${rest#*:} ;;
	esac
	local IFS=:
	set -- $rest
	port=${2:-3260}
	shift 3
	target="$*"
	unset IFS
	iscsistart -i "$initiator" -t "$target" -g 1 -a "$server" -p $port \
		${credentials:+-u "${credentials%%:*}" -w "${credentials#*:}"}
}

modprobe -a iscsi_ibft iscsi_tcp dm-multipath
attr initiator $ibft/initiator/initiator-name || exec sulogin
for entry in $ibft/ethernet*; do configure_nic $entry; done

paths=0
set -f
for word in $(cat /proc/cmdline); do
	case $word in
	netroot=iscsi:*) { login "${word#*:}" || { sleep 2; login "${word#*:}"; }; } && paths=$((paths + 1)) ;;
	root=*) root=${word:5} ;;
	esac
done
set +f
echo "$paths path$([ $paths = 1 ] || echo s) to the root."
[ $paths -gt 1 ] && multipath -v0
mkdir /newroot && mount -o _netdev,ro $root /newroot
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect stdout
#| 2 paths to the root.
#: expect calls-match '-t iqn.2024-01.com.example:disk -g 1 -a 198.51.100.9 -p 3261 -u node4 -w '
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
