# A daemon configured by a directory with one file for each variable; an empty file removes the variable.
#: simi-case 1
#: include service.inc
#: env PROXY=http://proxy.example
#: file /etc/sv/dns/env/IP $'127.0.0.53  \nignored\n'
#: file /etc/sv/dns/env/CACHESIZE 1000000
#: file /etc/sv/dns/env/PROXY
#: file /opt/dnscache
#| #!/bin/sh
#| echo "[$IP] [$CACHESIZE] [${PROXY-none}] $(ulimit -n) $0"
for f in /etc/sv/dns/env/*; do
  if [ -s "$f" ]; then read -r v <"$f"; export "${f##*/}=$v"; else unset "${f##*/}"; fi
done
ulimit -n 250
exec </dev/null 2>&1
exec /opt/dnscache
#: expect stdout
#| [127.0.0.53] [1000000] [none] 250 /opt/dnscache
