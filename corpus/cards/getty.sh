# A login prompt on the last console that the kernel was given.
#: simi-case 1
#: include service.inc
#: cmdline console=tty0 console=ttyAMA0,115200n8r quiet
#: record getty
for w in $(cat /proc/cmdline); do case $w in console=*) c=${w#*=};; esac; done
tty=${c%%,*} mode=${c#"$tty"} mode=${mode#,} baud=${mode%%[!0-9]*}
case $tty in tty[0-9]*) term=linux;; *) term=vt102 flags=-L;; esac
[ "${mode%r}" = "$mode" ] || flags="$flags -h"
exec getty $flags "${baud:-38400}" "$tty" $term
#: expect calls
#| getty -L -h 115200 ttyAMA0 vt102
