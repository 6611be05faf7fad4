# Compressed swap: the best algorithm that the kernel offers, sized from the memory.
#: simi-case 1
#: include service.inc
#: record modprobe mkswap swapon
#: file /proc/meminfo $'MemTotal:       16303428 kB\nMemFree:  1 kB\n'
#: file /sys/block/zram0/comp_algorithm $'lzo [lzo-rle] lz4 842\n'
#: env 'SIZE=ram / 2 < 4096 ? ram / 2 : 4096'
modprobe zram; z=/sys/block/zram0
set -- $(grep MemTotal /proc/meminfo); ram=$(($2 / 1024))
offered=" $(cat $z/comp_algorithm) "; offered=${offered//[][]/}
for a in zstd lz4 lzo; do [ -z "${offered##* $a *}" ] && break; done
echo $a >$z/comp_algorithm; echo $((SIZE * 1048576)) >$z/disksize
mkswap /dev/zram0 >/dev/null && exec swapon -p 100 /dev/zram0
#: expect file /sys/block/zram0/comp_algorithm $'lz4\n'
#: expect file /sys/block/zram0/disksize $'4294967296\n'
#: expect calls-match '^swapon -p 100 /dev/zram0\n\z'
