# A wrapper for a daemon that wants USR1 where the supervisor sends TERM. The daemon here asks for the stop itself.
#: simi-case 1
#: include service.inc
#: fifo /run/ready
#: file /opt/worker
#| #!/bin/sh
#| trap 'echo "worker: draining"; exit 7' USR1
#| read go </run/ready
#| kill -TERM $PPID
#| while :; do sleep 0.01; done
/opt/worker &
child=$!
trap 'stopping=yes; kill -USR1 $child' TERM
echo go >/run/ready
until [ -n "$stopping" ]; do sleep 0.01; done
wait $child
echo "worker ended with $?"
exec true
#: expect status 0
#: expect stdout
#| worker: draining
#| worker ended with 7
