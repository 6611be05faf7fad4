#!/bin/sh
# A diskless client: the kernel's ip= syntax, a netmask turned into a prefix, and an NFS mount that needs retries.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=/dev/nfs nfsroot=/export/%s,vers=4.2,tcp ip=192.0.2.17:192.0.2.1::255.255.255.192:ws17::off:192.0.2.53
#: record ip hostname
#: dir /sys/class/net/lo
#: file /sys/class/net/enp3s0/carrier $'1\n'
#: file /sys/class/net/enp2s0/carrier $'0\n'
#: reply mount args='-t nfs *' times=3 status=32

for x in $(cat /proc/cmdline); do
	case $x in
	ip=*) IP=${x#ip=} ;;
	nfsroot=*) NFSROOT=${x#nfsroot=} ;;
	esac
done

IFS=: read client server gateway netmask host device autoconf dns0 dns1 <<EOF
$IP
EOF

prefix_length() {
	local IFS=. bits=0 mask
	set -- $1
	mask=$(($1 << 24 | $2 << 16 | $3 << 8 | $4))
	while [ $((mask & 0x80000000)) -ne 0 ]; do
		: $((bits++, mask <<= 1))
	done
	echo $bits
}

if [ -z "$device" ]; then
	for path in /sys/class/net/*/carrier; do
		read link <$path && [ $link = 1 ] || continue
		device=${path%/carrier}
		device=${device##*/}
	done
fi

ip link set "$device" up
ip address add "$client/$(prefix_length "${netmask:-255.255.255.0}")" dev "$device"
[ "$gateway" ] && ip route add default via "$gateway"
hostname "${host:=$client}"
for ns in $dns0 $dns1; do echo "nameserver $ns"; done >/etc/resolv.conf

case $NFSROOT in *,*) options=${NFSROOT#*,} NFSROOT=${NFSROOT%%,*} ;; esac
case $NFSROOT in *:*) ;; *) NFSROOT=$server:$NFSROOT ;; esac
NFSROOT=${NFSROOT/\%s/$client}

mkdir -p /newroot
attempt=0
while ! mount -t nfs -o "ro,nolock${options+,$options}" "$NFSROOT" /newroot; do
	if [ $((attempt += 1)) -ge 6 ]; then
		echo "The server $server does not answer."
		exec sulogin
	fi
	sleep $((2 ** attempt))
done
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect calls-match '^ip address add 192.0.2.17/26 dev enp3s0$'
#: expect calls-match '^sleep 8\nmount -t nfs -o ro,nolock,vers=4.2,tcp 192.0.2.1:/export/192.0.2.17 /newroot$'
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
