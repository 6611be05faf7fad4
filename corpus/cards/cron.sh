# Cron: write a table from the periodic directories, at a minute that is steady for one machine.
#: simi-case 1
#: include service.inc
#: record crond
#: file /etc/machine-id $'9f3c61d2aa\n'
#: dir /etc/periodic/hourly /etc/periodic/weekly /etc/periodic/other
read id </etc/machine-id; minute=$((0x${id:0:4} % 60))
mkdir -p /var/spool/cron; umask 177
for d in /etc/periodic/*/; do
  case $(basename $d) in
    hourly) when="* * * *" ;; daily) when="3 * * *" ;; weekly) when="4 * * 6" ;; *) continue ;;
  esac
  echo "$minute $when run-parts ${d%/}"
done >/var/spool/cron/root
exec crond -f -c /var/spool/cron
#: expect file /var/spool/cron/root
#| 24 * * * * run-parts /etc/periodic/hourly
#| 24 4 * * 6 run-parts /etc/periodic/weekly
#: expect calls-match '^crond -f '
