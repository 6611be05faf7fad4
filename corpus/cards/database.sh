# A database: take the password from a variable or a file, and create the cluster on the first start.
#: simi-case 1
#: include service.inc
#: record initdb
#: reply psql stdin=log
#: env DB_PASSWORD_FILE=/run/secrets/db
#: file /run/secrets/db $'it\'s $ecret\n'
set -eu
from_file() {
  local name=$1 file
  eval "file=\${${name}_FILE:-}"
  if [ -n "$file" ]; then export "$name"="$(cat "$file")"; else eval "export $name=\"\${$name:-\$2}\""; fi
  unset "${name}_FILE"
}
from_file DB_USER admin
from_file DB_PASSWORD ''
: "${DATA:=/var/lib/db/data}" "${DB_PASSWORD:?must be set}"
if [ ! -s "$DATA/VERSION" ]; then
  (umask 077; mkdir -p "$DATA")
  chown -R db:db "$DATA"
  initdb -D "$DATA" -U "$DB_USER"
  q=\'
  psql <<-SQL
	ALTER USER "$DB_USER" PASSWORD '${DB_PASSWORD//$q/$q$q}';
	SQL
fi
exec setpriv --reuid db postgres -D "$DATA"
#: expect calls-match "^< ALTER USER \"admin\" PASSWORD 'it''s \\$ecret';$"
#: expect calls-match '^setpriv --reuid db postgres -D /var/lib/db/data\n\z'
