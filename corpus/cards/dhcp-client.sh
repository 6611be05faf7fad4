# A DHCP client on the first wired interface, with a client identifier made from its address.
#: simi-case 1
#: include service.inc
#: record ip udhcpc
#: file /sys/class/net/lo/type $'772\n'
#: file /sys/class/net/air0/type $'1\n'
#: dir /sys/class/net/air0/wireless
#: file /sys/class/net/eth0/type $'1\n'
#: file /sys/class/net/eth0/address $'02:42:ac:11:00:0f\n'
cd /sys/class/net || exit
for i in *; do
  [ "$(cat "$i/type")" = 1 ] && ! [ -d "$i/wireless" ] && break
  i=
done
read mac <"${i:?no wired interface}/address"
id=${mac//:}
ip link set "$i" up && exec udhcpc -f -i "$i" -x "0x3d:01$id" -x "hostname:node-${id: -6}"
#: expect calls-match '^udhcpc -f -i eth0 -x 0x3d:010242ac11000f -x hostname:node-11000f\n\z'
