#!/bin/sh
# Network boot: DHCP, then an image from the first mirror that has one with the right checksum.
#: simi-case 1
#: include early-boot.inc
#: cmdline BOOTIF=01-52-54-00-12-34-56 image=http://a.example/{ARCH}/os%20image|http://b.example/{MAC}/os|http://c.example/os sha256=b5bb9d8014a0f9b1d61e21e796d78dccdf1352f23cd32812f4850b878ae4944c
#: record ip udhcpc
#: reply uname aarch64
#: reply wget args='*a.example*' status=4
#: reply wget args='*b.example*' truncated
#: reply wget
#| foo
#: file /run/lease
#| ip='203.0.113.20' mask='24' router='203.0.113.1 203.0.113.2'
#| dns='203.0.113.53 203.0.113.54' domain='lab.example'
set -o pipefail

for parameter in $(cat /proc/cmdline); do
	key=${parameter%%=*}
	case $key in BOOTIF | image | sha256) eval "KOPT_$key=\${parameter#*=}" ;; esac
done

mac=${KOPT_BOOTIF#??-}
mac=${mac//-/:}
udhcpc -i eth0 -q -n -s /etc/save-lease || exec sulogin
source /run/lease
ip address add $ip/$mask dev eth0
metric=0
for hop in $router; do ip route add default via $hop metric $((metric++)); done
{
	echo "search $domain"
	printf 'nameserver %s\n' $dns
} >/etc/resolv.conf

unescape() { printf '%b' "${1//%/\\x}"; }

fetch() {
	local url=$1 sum
	url=${url//\{MAC\}/$mac}
	url=${url//\{ARCH\}/$(uname -m)}
	echo -n "Fetching $(unescape "${url##*/}") from $(echo "$url" | cut -d/ -f3): "
	sum=$(wget -q -T 30 -O - "$url" | tee /run/image.part | sha256sum) || { echo "error $?"; return 1; }
	[ "${sum%% *}" = "$KOPT_sha256" ] || { echo "bad checksum"; return 1; }
	mv /run/image.part /run/image && echo ok
}

mirrors=$KOPT_image'|'
while [ -n "$mirrors" ]; do
	fetch "${mirrors%%|*}" && break
	mirrors=${mirrors#*|}
done
[ -s /run/image ] || exec sulogin
mkdir /newroot
mount -o loop,ro /run/image /newroot
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect stdout
#| Fetching os image from a.example: error 4
#| Fetching os from b.example: bad checksum
#| Fetching os from c.example: ok
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
