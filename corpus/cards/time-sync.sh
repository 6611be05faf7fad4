# A time client: servers from its configuration, or else the pool's; step a clock that is behind the image.
#: simi-case 1
#: include service.inc
#: record ntpd
#: reply date args=+%s 86400
#: file /etc/build-time 1735689600
#: file /etc/ntp.conf
#| # server old.example
#| driftfile /var/lib/ntp/drift
built=$(cat /etc/build-time)
[ "$(date +%s)" -ge "$built" ] || date -s "@$built" >/dev/null
servers=$(while read -r key host _; do case $key in server|pool) echo "$host";; esac; done </etc/ntp.conf)
exec ntpd -n $(printf -- '-p %s ' ${servers:-$(for n in 0 1 2; do echo $n.pool.example; done)})
#: expect calls-match '^ntpd -n -p 0.pool.example -p 1.pool.example -p 2.pool.example\n\z'
