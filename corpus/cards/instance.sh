# One of many virtual machines from a template: its number gives the address, the ports and the processors.
#: simi-case 1
#: include service.inc
#: args vm@build-09
#: record taskset
#: file /etc/vm/defaults $'memory=1G cpus=2\ndisks=\n'
#: file /etc/vm/build.conf $'cpus=4 disks="root.img scratch,1.img"\n'
instance=${1#*@}; class=${instance%-*}; n=${instance##*-}; n=${n#"${n%%[!0]*}"}
shift
. /etc/vm/defaults
command . /etc/vm/$class.conf
command . /etc/vm/$instance.conf 2>/dev/null || echo "$instance has no settings of its own"
for d in $disks; do set -- "$@" -drive "file=/srv/$instance/${d//,/,,}"; done
exec taskset "$(printf %#x $(((2 ** cpus - 1) << n * cpus)))" qemu -m $memory -smp $cpus -vnc :$n \
  -nic "mac=$(printf 52:54:00:00:%02X:%02X $((n >> 8)) $((n + 1 & 255)))" "$@"
#: expect stdout
#| build-09 has no settings of its own
#: expect calls-match '^taskset 0xf000000000 qemu -m 1G -smp 4 -vnc :9 .*00:0A.*scratch,,1.img'
