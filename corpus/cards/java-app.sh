# A JVM service: a class path from a folder with awkward names, and options from a file with comments.
#: simi-case 1
#: include service.inc
#: record /opt/jre/bin/java
#: env JAVA_HOME=/opt/jre 'APP_OPTS=-Dtitle="Order Desk" -Dglob=*'
#: args --port 8443
#: file /opt/app/lib/core.jar
#: file '/opt/app/lib/pdf tools.jar'
#: file /opt/app/jvm.options
#| # heap
#| -Xmx512m
#|
#| -XX:+UseSerialGC
cp=
for jar in /opt/app/lib/*.jar /opt/app/plugins/*.jar; do [ -f "$jar" ] && cp=${cp:+$cp:}$jar; done
save() { for a; do printf '%s\n' "$a" | sed "s/'/'\\\\''/g;1s/^/'/;\$s/\$/' \\\\/"; done; echo ' '; }
args=$(save "$@")
set -f
eval "set -- $(grep '^-' /opt/app/jvm.options | xargs) $APP_OPTS -cp \"\$cp\" app.Main $args"
printf '%s\n' "$@"
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" "$@"
#: expect stdout
#| -Xmx512m
#| -XX:+UseSerialGC
#| -Dtitle=Order Desk
#| -Dglob=*
#| -cp
#| /opt/app/lib/core.jar:/opt/app/lib/pdf tools.jar
#| app.Main
#| --port
#| 8443
#: expect calls-match '^java -Xmx512m '
