# A one-shot firewall: port lists become a rule set on the loader's standard input.
#: simi-case 1
#: include service.inc
#: reply nft stdin=log
#: env 'OPEN=22 80/tcp 53/udp 60000:61000/udp 99999 x'
join() { local IFS=,; echo "$*"; }
valid() { case $1 in ''|*[!0-9]*) return 1;; esac; [ "$1" -le 65535 ]; }
for spec in $OPEN; do
  ports=${spec%/*} proto=tcp
  [ "$ports" = "$spec" ] || proto=${spec#*/}
  valid "${ports%:*}" && valid "${ports#*:}" || { echo "skipping $spec"; continue; }
  eval "$proto=\"\$$proto ${ports/:/-}\""
done
exec nft -f - <<EOF
table inet filter { chain input {
  type filter hook input priority 0; policy drop;
  ${tcp:+tcp dport { $(join $tcp) \} accept}
  udp dport { $(join $udp) } accept
} }
EOF
#: expect stdout
#| skipping 99999
#| skipping x
#: expect calls-match '^<   tcp dport \{ 22,80 \} accept\n<   udp dport \{ 53,60000-61000 \} accept$'
