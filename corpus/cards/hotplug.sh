# A device manager's helper: mount a stick under a safe form of its label, without taking a name in use.
#: simi-case 1
#: include service.inc
#: env ACTION=add MDEV=sdb1
#: record mount umount
#: reply blkid
#| /dev/sdb1: LABEL="../My Photos!" TYPE="vfat"
#: dir /media/My_Photos /media/My_Photos-1
tag() { local rest=${info#* $1=\"}; [ "$rest" != "$info" ] && echo "${rest%%\"*}"; }
[[ $ACTION == add && $MDEV == sd[a-z][0-9]* ]] || exec umount -l /dev/$MDEV
info=$(blkid /dev/$MDEV)
label=$(tag LABEL || tag UUID || echo $MDEV); label=${label// /_}; label=${label//[^[:alnum:]_]}
dir=/media/$label
while ! mkdir $dir 2>/dev/null; do dir=/media/$label-$((++n)); done
case $(tag TYPE) in *fat|ntfs) extra=,umask=022 ;; esac
exec mount -o nosuid,nodev$extra /dev/$MDEV $dir
#: expect calls-match '^mount -o nosuid,nodev,umask=022 /dev/sdb1 /media/My_Photos-2\n\z'
