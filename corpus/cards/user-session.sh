# A kiosk session: look the user up, then pass a command through a second shell with its quoting intact.
#: simi-case 1
#: include service.inc
#: record browser
#: env 'URL=https://kiosk.example/?a=1&b=$2'
#: file /etc/passwd
#| root:x:0:0:root:/root:/bin/sh
#| kiosk:x:1200:1200:Front Desk,,,:/srv/kiosk home:
while IFS=: read -r name _ uid gid gecos home shell; do [ "$name" = kiosk ] && break; done </etc/passwd
export HOME="$home" XDG_RUNTIME_DIR=/run/user/$uid
mkdir -p ~/.cache "$XDG_RUNTIME_DIR"; chown "$uid:$gid" ~ "$XDG_RUNTIME_DIR"
exec "${shell:-/bin/sh}" -c 'cd && echo "$0 in $PWD" && exec browser --profile ~/.cache "$@"' "${gecos%%,*}" "$URL"
#: expect stdout
#| Front Desk in /srv/kiosk home
#: expect calls-match "^browser --profile '/srv/kiosk home/.cache' 'https://kiosk.example/\\?a=1&b=\\$2'$"
