#!/bin/sh
# Root on ZFS, in the old portable style: backquotes, expr, x-prefixed tests and tab-separated listings.
#: simi-case 1
#: include early-boot.inc
#: cmdline root=zfs:AUTO spl.spl_hostid=0x00bab10c zfs_force=1
#: reply zpool args='import'
#|    pool: tank
#|      id: 1234
#|   state: ONLINE
#|    pool: rpool
#|      id: 5678
#|   state: DEGRADED
#: reply zpool args='get * tank' -
#: reply zpool args='get * rpool' 'rpool/ROOT/os 12'
#: record zpool
#: reply zfs args='list *' $'rpool/ROOT/os 12\t/\tnoauto\nrpool/ROOT/os 12/usr\t/usr\ton\nrpool/ROOT/os 12/var\t/var\toff\nrpool/ROOT/os 12/var/log\tlegacy\ton\n'
#: reply zfs args='get *' available

TAB="`printf '\t'`"
for arg in `cat /proc/cmdline`
do
	value=`expr "x$arg" : 'x[^=]*=\(.*\)'`
	case "$arg" in
	root=zfs:*)	BOOTFS=`echo "$value" | sed -e 's/^zfs://' -e 's/+/ /g'` ;;
	*.spl_hostid=*)	HOSTID=$value ;;
	zfs_force=1)	FORCE=-f ;;
	esac
done

if test "x$HOSTID" != x
then
	for bits in 0 8 16 24
	do
		printf "\\`printf %03o $(( ($HOSTID >> $bits) & 255 ))`"
	done > /etc/hostid
fi
modprobe zfs

if test "x$BOOTFS" = xAUTO
then
	BOOTFS=
	for pool in `zpool import | sed -n 's/^ *pool: //p'`
	do
		zpool import -N $FORCE "$pool" || continue
		candidate="`zpool get -H -o value bootfs \"$pool\"`"
		test "x$candidate" != x- && { BOOTFS=$candidate; break; }
		zpool export "$pool"
	done
fi
test -n "$BOOTFS" || exec sulogin
test "`zfs get -H -o value keystatus "$BOOTFS"`" = unavailable && zfs load-key "$BOOTFS"

mkdir /newroot
zfs list -H -r -o name,mountpoint,canmount "$BOOTFS" > /run/datasets
OLD_IFS="$IFS" ; IFS="$TAB"
exec 9<&0 < /run/datasets
while read name mountpoint canmount
do
	test "$canmount" = off -o "$mountpoint" = legacy -o "$mountpoint" = none && continue
	mount -t zfs -o zfsutil $name /newroot$mountpoint
done
exec 0<&9 9<&-
IFS="$OLD_IFS"
exec switch_root /newroot /sbin/init

#: expect status 0
#: expect file /etc/hostid $'\x0c\xb1\xba\x00'
#: expect calls-match 'os 12/usr. /newroot/usr\nswitch_root /newroot /sbin/init\n\z'
