# A container's entry point: leading options go to the default program, and start-up parts are run or sourced.
#: simi-case 1
#: include service.inc
#: args --verbose 'a b' ''
#: reply id 0
#: file /entry.d/10-tune.env
#| export THREADS=3
#| return 0
#| echo not reached
#: file /entry.d/20-check
#| #!/bin/sh
#| echo "check sees $THREADS threads"
#: file /entry.d/README text
set -e
if [ $# -eq 0 ] || [ "${1#-}" != "$1" ]; then set -- broker "$@"; fi
for part in /entry.d/*; do
  case $part in
    *.env) . "$part" ;;
    *) if [ -x "$part" ]; then "$part"; else echo "ignoring ${part##*/}"; fi ;;
  esac
done
[ "$1" = broker -a "$(id -u)" = 0 ] && exec setpriv --reuid broker "$@"
exec "$@"
#: expect stdout
#| check sees 3 threads
#| ignoring README
#: expect calls-match "^setpriv --reuid broker broker --verbose 'a b' ''$"
