# A web application: export its environment files, wait for the database in its URL, migrate, and serve.
#: simi-case 1
#: include service.inc
#: record sleep migrate
#: reply nproc 4
#: reply nc times=2 status=1
#: file /etc/app/env
#| DATABASE_URL='postgres://app:p@ss@db.internal:6432/shop?sslmode=require'
#| MOTD="Hello, $USER_NAME"
#: file /opt/app/serve
#| #!/bin/sh
#| echo "$* | $MOTD | ${hostport-private}"
USER_NAME=world
set -a
for f in /etc/app/env /etc/app/env.local; do [ ! -r $f ] || . $f; done
set +a
hostport=${DATABASE_URL##*@}; hostport=${hostport%%[/?]*}
until nc -z "${hostport%:*}" "${hostport#*:}"; do
  [ $((tries += 1)) -lt 30 ] || exit 111
  sleep 1
done
migrate --no-input && exec /opt/app/serve --workers $(($(nproc) * 2 + 1))
#: expect stdout
#| --workers 9 | Hello, world | private
#: expect calls-match '^nc -z db.internal 6432\nmigrate'
