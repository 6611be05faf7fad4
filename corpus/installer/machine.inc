#: user root
#: copy /opt/installer data
#: record mount umount mkfs mkswap
#: reply sfdisk stdin=log
#: reply blkid args='*1' 1111-AAAA
#: reply blkid args='*2' 2222-bbbb
#: reply blkid 3333-cccc
#: reply chroot args='* chpasswd' stdin=log
#: file /proc/mounts $'/dev/sdb1 /live iso9660 ro 0 0\n'
#: file /sys/block/loop0/size $'99999999\n'
#: file /sys/block/nvme0n1/size $'1000215216\n'
#: file /sys/block/sda/size $'41943040\n'
#: file /sys/block/sdb/size $'31260672\n'
#: dir /sys/block/nvme0n1/device /sys/block/sda/device /sys/block/sdb/device
#: file /live/zoneinfo/UTC
#: file /live/zoneinfo/Europe/Lisbon
#: file /live/zoneinfo/Europe/Oslo
#: file /live/root/etc/greeter.conf $'autologin=live\ntitle=Welcome to @HOST@\n'
#: file /live/root/etc/live-session yes
#: file /live/root/etc/shadow mode=600 $'root:!::0:::::\n'
#: link /live/root/sbin/init ../bin/busybox
