# What a supervisor runs after a service dies: describe the end, and wait longer after each failure.
#: simi-case 1
#: include service.inc
#: args -1 11
#: record sleep
#: file /run/app/failures $'4\n'
code=$1 signal=$2
[ $code = 0 ] && exec rm -f /run/app/failures
{ read n </run/app/failures; } 2>/dev/null
echo $((++n)) >/run/app/failures
if [ $code -lt 0 ]; then why="signal $(kill -l $signal)"; else why="status $code"; fi
delay=$((1 << n)); delay=$((delay > 30 ? 30 : delay))
echo "died of $why, failure $n, next try in ${delay}s"
exec sleep $delay
#: expect stdout
#| died of signal SEGV, failure 5, next try in 30s
#: expect calls
#| sleep 30
