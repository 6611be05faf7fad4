# A timed backup: a pipeline that must fail as a whole, with an EXIT trap that removes the partial file.
#: simi-case 1
#: include service.inc
#: record notify
#: reply dump args=orders status=3 partial
#: reply dump rows
#: dir /var/backups
set -eo pipefail
trap 's=$?; rm -f /var/backups/*.tmp; [ $s = 0 ] || notify "backup of $db failed" $s; exit $s' EXIT
for db in users orders stock; do
  dump $db | base64 >/var/backups/$db.tmp
  mv /var/backups/$db.tmp /var/backups/$db
done
exec notify done
#: expect status 3
#: expect exists /var/backups/users
#: expect absent /var/backups/orders.tmp /var/backups/stock
#: expect calls-match "^notify 'backup of orders failed' 3\n\\z"
