# A tunnel: read an INI file, hand the key over through process substitution, and add the routes.
#: simi-case 1
#: include service.inc
#: record ip pause
#: file /opt/wg
#| #!/bin/sh
#| cat "$3" >/run/applied
#: file /etc/wg0.conf
#| [Interface]
#| Address = 10.8.0.2/32, fd00::2/128
#| PrivateKey = c2VjcmV0==
#| [Peer]  # the office
#| AllowedIPs = 10.8.0.0/24,192.168.7.0/24
trim() { local v="${1#"${1%%[![:blank:]]*}"}"; printf %s "${v%"${v##*[![:blank:]]}"}"; }
ip link add wg0 type wireguard
while read -r line; do
  line=${line%%\#*}; key=$(trim "${line%%=*}"); value=$(trim "${line#*=}")
  case $key in \[*\]) section=${key:1:-1} ;; esac
  case $section.$key in
    Interface.Address) for a in ${value//,/ }; do ip address add $a dev wg0; done; continue ;;
    Peer.AllowedIPs) routes=${value//,/ } ;;
  esac
  config=$config$line$'\n'
done </etc/wg0.conf
/opt/wg setconf wg0 <(printf %s "$config")
for r in $routes; do ip route add $r dev wg0; done
exec pause
#: expect file-match /run/applied '\A\[Interface\]\nPrivateKey = c2VjcmV0==\n\[Peer\]'
#: expect calls-match '^ip route add 192.168.7.0/24 dev wg0\npause\n\z'
