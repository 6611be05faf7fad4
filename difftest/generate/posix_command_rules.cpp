#include "difftest/generate/rules.h"

namespace simi::difftest {

const char* const kPosixCommandRules = R"RULES(
program:
  1 | #: simi-case 1¶#: dir dir¶«helpers»¶«files»¶«variables»¶«functions +function +repeat»¶«main +f0 +f1 +open»¶
helpers:
  1 | show() { printf '%s' "$#"; printf '<%s>' "$@"; echo; }¶state() { show "${a-U}" "${b-U}" "${c-U}" "$n" "$m" "${IFS-U}"; }
files:
  1 | : >a.txt >b.txt >B1 >'c d.txt' >.hidden >dir/x.c >dir/y.h
variables:
  1 | a=«literal» b=«literal» c=«literal» e= n=«digit» m=«digit» p='«stored_pattern»'¶set -- «literals»
stored_pattern: a* *b ? [ab]* *.* *[0-9] *: [!a] \a* a\*
functions:
  1 | f0() «body»¶f1() «body +f0»
body:
  5 | { «list»; }
  3 | { «effect»; «print»; «status»; }
  1 | { show "$@"; «test» && return «small»; «list»; }
  1 | ( «subshell» )
  1 | if «condition»; then «list»; fi
  1 | { «list»; } </dev/null
  3 local | { local «var»=«literal»; «list»; }
main:
  1 checks | «checks»¶«checks»¶«checks»¶«checks»¶state
  1 !checks | «statements»¶«statements»¶«statements»¶state¶«ending»
statements:
  1 | «statement»¶«statement»¶«statement»¶«statement»
checks:
  1 | «check»¶«check»¶«check»¶«check»¶«check»¶«check»¶«check»¶«check»
ending:
  3 | «and_or»
  1 | exit «small»
  1 | set -e¶«list»¶«list»¶show end
  1 | trap «trap_action single» EXIT¶«status»

statement:
  10 | «and_or»¶show $?
  6 | «and_or»¶state
  4 | «effect»¶state; show "$@"
  66 | «check»
check:
  8 | «word_check»
  8 | «pattern_check»
  8 | «arithmetic_check»
  18 | «utility»
  8 ash | «ash_check»
  4 | «syntax_check»
  4 | «redirected»¶show $?
  3 | «here_document»
  4 | «trap_check»
  4 | (set -e; «errexit_check»; show on)¶show $?
  3 | ( «fatal»; show on ) || echo failed
  2 | { «survivable»; } || echo failed
  3 | «isolated»¶state; show "$@" ?.txt "${PWD##*/}"
  2 | «alias_check»
  1 lineno | show $LINENO

# The text of a subshell: no loop or function outside it can be left from there.
subshell:
  1 | «list +sub -loop -function -pure»
list:
  6 | «and_or»
  4 | «and_or»; «and_or»
  2 | «and_or»¶«and_or»¶«and_or»
and_or:
  14 | «command»
  2 | «condition» && «command»
  2 | «condition» || «command»
  1 | «condition» «logical»¶«condition» «logical» «command»
  1 | ! «command -function -loop»
logical: && ||
condition:
  5 | «test»
  3 | «status»
  2 | «command»
  1 | ! «test»
command:
  14 | «print»
  9 | «effect»
  4 | «status»
  2 | «test»
  4 f0 | «call»
  4 | «jump»
  16 deep | «compound»
  2 deep !trapped | «redirected»
  2 deep | «here_document»
  3 deep | «pipeline»

print:
  10 | show «words»
  4 open | show «words +wild»
  1 | echo «plain» «plain»
  1 | state
  1 | show "$@"
  2 | show $?
# The status of `false` is any from 1 to 125, so it is never shown.
status:
  2 | true
  1 | :
  4 | (exit «small»)
  2 | [ a = b ]
  1 | d=$(exit «small»)
  1 | $(exit «small»)
  1 | { ! false; }
test:
  3 | [ "${«name»}" «equality» "«quoted_text +quoted»" ]
  2 | [ «string_test» "«quoted_text +quoted»" ]
  4 | [ "$«int»" «comparison» «digit» ]
  2 | test «file_test» «file»
  1 | [ ! «file_test» «file» ]
equality: = = !=
string_test: -n -z
comparison: -eq -ne -lt -le -gt -ge
file_test: -e -f -d -r -w -x -L -p
file: a.txt dir missing dir/x.c ''
call:
  4 | «callee» «words»
  2 | «callee»
  1 | «callee» "$@"
callee:
  2 | f0
  3 f1 | f1
jump:
  1 | show «word»
  4 loop | «leave»
  2 loop | «test» && «leave»
  3 function | return «small»
  1 function | return
  2 sub | exit «small»
  1 sub | exit
leave: break continue

effect:
  8 !repeat | «var»=«value»
  4 | «var»=«literal»
  1 | «var»=«literal» «var»=${«name»}
  2 | «x=var»=${«x»}«literal»
  3 | «int»=$(((«sum») % 100))
  1 | : $((«assignment»))
  2 | unset «var»
  2 !repeat | set -- «words»
  2 | set -- «literals»
  1 | set --
  1 | set -- "$@" «literal»
  2 | { [ $# -eq 0 ] || shift; }
  3 | IFS=«separators»
  1 | unset IFS
  1 | set «sign»f
  1 | export «var»=«literal»
  1 | «var»=«literal» «assigned_for»
assigned_for: : true
sign: - +
separators:
  3 | :
  2 | ': '
  1 | ' '
  1 | ''
  1 | '¶'
  1 | ,
  1 | '.,→'
  1 | /
  1 | a

compound:
  4 | if «condition»; then «list»; fi
  3 | if «condition»; then «list»; else «list»; fi
  2 | if «condition»¶then «command»¶elif «condition»¶then «command»¶else «command»¶fi
  2 !repeat | for «var» in «words»; do «list +loop +repeat»; done
  2 | for «var» in «literals»; do «list +loop +repeat»; done
  1 !repeat | for «var» do «list +loop +repeat»; done
  2 | { i«#»=0; while [ $((i«#» += 1)) -le «small» ]; do «list +loop +repeat»; done; }
  2 | { i«#»=0; until [ $((i«#» += 1)) -gt «small» ]; do «list +loop +repeat»; done; }
  2 | for i«#» in 1 2; do for j«#» in 1 2; do «command +loop +repeat»; «leave» 2; done; show no; done
  4 | case «value» in «pattern») «list»;; «pattern»|«pattern») «command»;; esac
  2 | case «value» in¶(«pattern») «command»;;¶«literal») ;;¶*) «list»¶esac
  1 fall-through | case «value» in «pattern») «command»;& «pattern») «command»;& *) «command»;; x) show no;; esac
  2 | { «list»; }
  4 | ( «subshell» )
  2 | eval «list -loop single»
  1 | eval «and_or -loop double»
  1 | { printf '%s\n' «list -loop -function single» >.s«#»; . ./.s«#»; }
  1 | { { «subshell»; } & wait $!; }
  1 | { g«#»() { «list +function -loop»; }; g«#» «words»; }

# A stage may run in the shell itself, so one with effects is a subshell. Every reader reads to the end.
pipeline:
  4 | ( «subshell» ) | cat
  1 | ( «print» ) | cat | (cat; «subshell»)
  2 | «stage» | «stage»
  1 | show «literals» | (while «read»; do state; done)
  1 pipefail | (set -o pipefail; «stage» | «stage» | «stage»)
stage:
  1 | :
  2 | (exit «small»)

# Each use has a file of its own, which no pattern matches. Messages never join the output.
redirected:
  3 | { { «list -open»; } >.t«#»; cat .t«#»; }
  3 | { show «literal» >.t«#»; show «literal» «writing».t«#»; cat <.t«#»; }
  1 | { «list»; } >/dev/null
  1 | { { echo «plain» >&3; «command»; } 3>&1 >/dev/null; }
  2 | { { echo out; echo err >&2; } «shuffle» | cat; }
  1 | { { echo out; echo err >&2; } >.t«#» 2>&1; cat .t«#»; }
  1 | { exec 4>.t«#»; show «literals» >&4; exec 4>&-; cat .t«#»; }
  1 | { echo «plain» >.t«#»; exec 9<.t«#»; read -r «var» <&9; exec 9<&-; state; }
  1 | { echo «plain» «plain» >.t«#»; echo X 1<>.t«#»; cat .t«#»; }
  1 | { >.t«#» show «literal» 2>/dev/null «literal»; cat 0<.t«#»; }
  1 | { echo «plain» >.t«#» >.u«#»; cat .t«#» /dev/null .u«#»; }
  1 | { echo «plain» «descriptor_like»>.t«#»; cat .t«#»; }
  1 | { d='.t«#» *'; echo «plain» >$d; cat "$d"; }
  1 | { echo «plain» >.t«#»; >.t«#»; cat .t«#»; }
  1 | { printf '%s\n' «literals» >.t«#»; { «read»; cat; } <.t«#»; state; }
  1 | { for i«#» in 1 2; do echo "$i«#»"; done >.t«#»; cat .t«#»; }
  1 | { h«#»() { echo «plain»; } >>.t«#»; h«#»; h«#»; cat .t«#»; }
  1 | (echo a >.t«#»; set -C; echo b «writing».t«#» || echo refused; echo c >/dev/null; cat .t«#»)
  1 | (exec 3>&1 >.t«#»; echo «plain»; exec >&3 3>&-; echo «plain»; cat .t«#»)
  1 | { { :; } 7>/dev/null; echo «plain» >&7 || echo closed; }
writing: > >> >> >|
descriptor_like: 1 2 \2 '2' a2 "1"
shuffle:
  1 | 2>&1
  1 | 2>&1 >/dev/null
  1 | >/dev/null 2>&1
  1 | 3>&1 1>&2 2>&3
here_document:
  4 | { cat <<E«#»¶«document»¶E«#»¶}
  2 | { cat <<-E«#»¶→→«plain»«document»¶ →«plain»¶→E«#»¶}
  1 | { cat <<'E«#»'¶«document»¶.¶E«#»¶}
  1 | { cat <<E"«#»"¶$a \$ \\ `x` \¶.¶E«#»¶}
  1 | { cat <<A«#»; cat <<\B«#»¶«plain» $a¶A«#»¶«plain» $a¶B«#»¶}
  1 | { cat <<E«#» | cat¶«plain» ${«name»}¶ E«#»¶E«#»x¶E«#»¶}
  1 | { cat 3<<E«#» <&3¶«plain»¶E«#»¶}
  1 | { while «read»; do «list +loop +repeat»; done <<E«#»¶«text»¶«text»¶E«#»¶}
read:
  3 | read «read_option»«read_names»
  3 | IFS=«separators» read «read_option»«read_names»
read_option:
  4 |
  4 | -r «»
  1 read-d | -d : «»
read_names:
  2 | «var»
  2 | a b
  2 | a b c
)RULES";

}  // namespace simi::difftest
