# A wireless supplicant: quote network names for its configuration, in hexadecimal where they need it.
#: simi-case 1
#: include service.inc
#: record wpa_supplicant rfkill
#: file /etc/wifi/networks $'Home Net\tpass phrase\nBob"s\t\n'
hex() { local s=$1; while [ -n "$s" ]; do printf %02x "'$s"; s=${s#?}; done; }
umask 077
while IFS=$'\t' read -r ssid psk; do
  echo 'network={'
  case $ssid in *[!\ A-Za-z0-9_-]*) echo " ssid=$(hex "$ssid")" ;; *) echo " ssid=\"$ssid\"" ;; esac
  [ "$psk" ] && echo " psk=\"$psk\"" || echo ' key_mgmt=NONE'
  echo }
done </etc/wifi/networks >/run/wpa.conf
rfkill unblock wifi
exec wpa_supplicant -i "${1:-wlan0}" -c /run/wpa.conf
#: expect file-match /run/wpa.conf '^ ssid=426f622273\n key_mgmt=NONE$'
#: expect calls-match '^wpa_supplicant -i wlan0 '
