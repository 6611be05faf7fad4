# A web server whose configuration is a here-document: some dollars are ours, and some are the server's.
#: simi-case 1
#: include service.inc
#: record nginx
#: env 'UPSTREAMS=app1:8000 app2' SERVER_NAME=www.example.org
mkdir -p /run/nginx && cat >/run/nginx/site.conf <<EOF && exec nginx -c /run/nginx/site.conf -g 'daemon off;'
upstream app {
$(for u in $UPSTREAMS; do case $u in *:*) ;; *) u=$u:80 ;; esac; echo "  server $u;"; done)
}
server {
  listen ${PORT:-80}${TLS_CERT:+ ssl};
  server_name $SERVER_NAME ${SERVER_NAME#www.};
  location ~ \.php\$ { proxy_set_header Host \$host; proxy_pass "http://app"; }
}
EOF
#: expect file /run/nginx/site.conf
#| upstream app {
#|   server app1:8000;
#|   server app2:80;
#| }
#| server {
#|   listen 80;
#|   server_name www.example.org example.org;
#|   location ~ \.php$ { proxy_set_header Host $host; proxy_pass "http://app"; }
#| }
#: expect calls-match '^nginx -c /run/nginx/site.conf -g .daemon off;.\n\z'
