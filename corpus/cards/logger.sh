# The log service beside another service: it finds its name from its directory and its size from a suffix.
#: simi-case 1
#: include service.inc
#: dir /etc/sv/mail-in/log /var/service
#: link /var/service/mail /etc/sv/mail-in
#: env SIZE=2M
cd /var/service/mail/log
alias=${PWD%/log}; cd -P ..; name=${PWD##*/}
case $SIZE in *[kK]) s=$((${SIZE%?} * 1024));; *M) s=$((${SIZE%M} * 1024 ** 2));; *) s=$SIZE;; esac
dir=/var/log/$name
[ -d "$dir" ] || { mkdir -p -m 750 "$dir" && chown log:adm "$dir"; }
printf '%s\n' "s$s" "n${KEEP-10}" '-*debug*' "p${alias##*/}: " >"$dir/config"
exec setpriv --reuid log svlogd -tt "$dir"
#: expect file /var/log/mail-in/config $'s2097152\nn10\n-*debug*\npmail: \n'
#: expect calls-match '^setpriv --reuid log svlogd -tt /var/log/mail-in\n\z'
