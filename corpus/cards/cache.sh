# A cache that takes three quarters of its control group's memory, and any CACHE_* variable as an option.
#: simi-case 1
#: include service.inc
#: record redis-server
#: file /sys/fs/cgroup/memory.max $'6442450944\n'
#: env CACHE_APPEND_ONLY=yes 'CACHE_SAVE=900 1'
read -r limit </sys/fs/cgroup/memory.max
[ "$limit" = max ] || set -- --maxmemory "$((limit / 4 * 3 >> 20))mb"
for name in $(env | sed -n 's/^CACHE_\([A-Z_]*\)=.*/\1/p' | sort); do
  eval "set -- \"\$@\" --$(echo "$name" | tr A-Z_ a-z-) \"\$CACHE_$name\""
done
exec redis-server "$@"
#: expect calls
#| redis-server --maxmemory 4608mb --append-only yes --save '900 1'
