#!/bin/sh
# Verified boot: check a signed manifest, then build the dm-verity table from its fields.
#: simi-case 1
#: include early-boot.inc
#: record dmsetup
#: reply openssl
#| Verified OK
#: reply dmsetup args='create *' stdin=log
#: reply dmsetup args='status *'
#| 0 2097152 verity V
#: reply tpm2_nvread
#| 0x0000000b
#: file /boot/manifest
#| device: /dev/vda3
#| data-size: 1073741824
#| block-size: 4096
#| rollback-index: 12
#| root-hash: 5f2e0c9a1b7d44e3a0c1d2e3f405162738495a6b7c8d9e0f1a2b3c4d5e6f7081
#| salt:
set -euo pipefail
set -E
readonly manifest=/boot/manifest key=/etc/keys/release.pem

refuse() {
	echo "verified boot: $1" >&2
	exec poweroff -f
}
trap 'refuse "a step failed"' ERR

field() {
	local line
	while read -r line; do
		if [ "${line%%:*}" = "$1" ]; then
			line=${line#*:}
			echo "${line# }"
			return
		fi
	done <$manifest
	return 1
}

openssl dgst -sha256 -verify $key -signature $manifest.sig $manifest | grep -x 'Verified OK' >/dev/null

hash=$(field root-hash) salt=$(field salt)
[[ $hash =~ '^[0-9a-f]{64}$' ]] || refuse "malformed root hash"
[ $(($(field rollback-index) >= $(tpm2_nvread 0x1500016))) = 1 ] || refuse "this image is too old"

size=$(field data-size) block=$(field block-size) device=$(field device)
[ $((block & (block - 1) || size % block)) -eq 0 ] || refuse "sizes do not fit"
blocks=$((size / block))

dmsetup create --readonly system <<EOF
0 $((size / 512)) verity 1 $device $device $block $block $blocks $((blocks + 1)) \
sha256 $hash ${salt:--} 1 restart_on_corruption
EOF
state=$(dmsetup status system)
[ "${state: -1}" = V ] || refuse "corruption found"

echo "Root hash ${hash:0:8}...${hash: -4} accepted."
mkdir -p /newroot
mount -t erofs -o ro /dev/mapper/system /newroot
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect stdout
#| Root hash 5f2e0c9a...7081 accepted.
#: expect calls-match '^< 0 2097152 verity 1 /dev/vda3 /dev/vda3 4096 4096 262144 262145 sha256 5f2e\w+ - 1 '
#: expect calls-match '^switch_root /newroot /sbin/init\n\z'
