#!/bin/sh
# A micro-VM that runs one container image: mount the host's shares, set the environment, exec the entry point.
#: simi-case 1
#: include early-boot.inc
#: cmdline console=hvc0 share=rootfs:/:ro share=data:/var/lib/app share=cache:/var/cache/app:rw,noexec
#: record hostname ip chroot
#: file /config/env $'PATH=/app/bin:/usr/bin\x00GREETING=two\nlines\x00EMPTY=\x00odd-name=1\x00JSON={"a": [1, "$b"]}\x00'
#: file /config/argv $'/app/bin/server\x00--title\x00it\'s * here\x00\x00--last\x00'
#: file /config/sysctl
#| net.ipv4.ip_unprivileged_port_start = 80
#| ; a comment
#| -kernel.not_here=1
#: dir /proc/sys/net/ipv4
#: file /config/limits
#| n 256
#| c 0

die() { echo "vm-init: $*"; exec poweroff -f; }

for word in $(cat /proc/cmdline); do
	[ "${word::6}" = share= ] || continue
	IFS=: read -r tag point options <<-EOF
		${word:6}
	EOF
	mkdir -p "/newroot$point"
	mount -t virtiofs -o "${options:-rw}" "$tag" "/newroot${point%/}" || die "share $tag"
done

while IFS='= ' read -r key value; do
	case $key in '' | [#\;]*) continue ;; esac
	optional=${key%%[!-]*} key=${key#-}
	{ echo "$value" >"/proc/sys/${key//.//}"; } 2>/dev/null || [ "$optional" ] || die "sysctl $key"
done </config/sysctl

while read -r flag value; do ulimit -S -"$flag" "$value"; done </config/limits
echo "open files: $(ulimit -n)"

quote() { printf "'%s'" "${1//\'/\'\\\'\'}"; }

while IFS= read -r -d '' entry; do
	case ${entry%%=*} in
	'' | [0-9]* | *[!A-Za-z0-9_]*) echo "Dropping ${entry%%=*}." >&2 ;;
	*) echo "export ${entry%%=*}=$(quote "${entry#*=}")" ;;
	esac
done </config/env >/run/environment

set --
while IFS= read -r -d '' argument; do set -- "$@" "$argument"; done </config/argv
echo "entry point: $1, with $(($# - 1)) arguments"

ip link set lo up
chroot=$(command -v chroot)
. /run/environment
printf '%s\n' "$GREETING" "$JSON"
exec "$chroot" /newroot "$@"

#: expect status 0
#: expect stdout
#| open files: 256
#| entry point: /app/bin/server, with 4 arguments
#| two
#| lines
#| {"a": [1, "$b"]}
#: expect calls-match '^chroot /newroot /app/bin/server --title .* --last\n\z'
