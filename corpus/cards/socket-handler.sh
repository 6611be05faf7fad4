# A status page started by a super-server, with the connection on its standard input and output.
#: simi-case 1
#: include service.inc
#: stdin $'POST /status?unit=a%2Fb&full HTTP/1.1\r\nHost: box\r\nContent-Length: 9\r\n\r\nkey=v+1&x'
#: record logger
cr=$'\r'
read -r method target version
while IFS=': ' read -r name value && [ "$name" != "$cr" ]; do
  case $name in [Cc]ontent-[Ll]ength) length=${value%$cr} ;; esac
done
read -r -n "${length:-0}" body
decode() { local s=${1//+/ }; echo -e "${s//%/\\x}"; }
reply=$(IFS='&'; query="${target#*\?}&$body"; for pair in $query; do decode "$pair"; done)
printf '%s 200 OK\r\nContent-Length: %d\r\n\r\n%s' "${version%$cr}" ${#reply} "$reply"
exec logger -t status "$method" "${target%%\?*}"
#: expect stdout $'HTTP/1.1 200 OK\r\nContent-Length: 23\r\n\r\nunit=a/b\nfull\nkey=v 1\nx'
#: expect calls
#| logger -t status POST /status
