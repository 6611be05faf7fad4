# A message bus: clear a lock whose owner is gone, and take it again with noclobber.
#: simi-case 1
#: include service.inc
#: record dbus-daemon dbus-uuidgen
#: file /run/dbus/pid $'31999\n'
#: fifo /run/dbus/socket
lock=/run/dbus/pid
take() { (set -C; echo supervised >$lock) 2>/dev/null; }
if ! take; then
  read pid <$lock
  if kill -0 "$pid" 2>/dev/null; then echo "already running as $pid"; exit 1; fi
  echo "removing the lock of $pid"
  rm -f $lock /run/dbus/socket
  take || exit
fi
dbus-uuidgen --ensure
exec dbus-daemon --system --nofork --nopidfile
#: expect stdout
#| removing the lock of 31999
#: expect file /run/dbus/pid $'supervised\n'
#: expect calls-match '^dbus-daemon --system'
