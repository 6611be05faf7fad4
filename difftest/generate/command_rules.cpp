#include "difftest/generate/rules.h"

namespace simi::difftest {

const char* const kCommandRules = R"RULES(
program:
  1 | #: simi-case 1¶#: dir dir¶«helpers»¶«files»¶«variables»¶«functions +function +repeat +defining»¶«main +f0 +f1 +f2 +exits»¶
main:
  1 | «statements»¶state¶«ending»
helpers:
  1 | «define_show»¶«define_state»¶«define_lines»¶«define_slurp»¶ret() { return "$1"; }
define_show:
  1 | show() { printf '%s' "$#"; printf '<%s>' "$@"; echo; }
define_state:
  1 | state() { show "$?" "${a-U}" "${b-U}" "${c-U}" "${d-U}" "$n" "$m" "${IFS-U}"; }
define_lines:
  1 | lines() { while IFS= read -r line || [ -n "$line" ]; do printf '|%s\n' "$line"; done; }
# The reader of a pipe starts with slurp, so the writer has ended by then: no SIGPIPE and no race.
define_slurp:
  1 | slurp() { got=; while IFS= read -r line; do got=$got$line/; done; show "$got$line"; }
files:
  1 | : >a.txt >b.txt >'c d.txt' >.hidden >dir/x.c >dir/y.h
variables:
  1 | a=«literal» b=«literal» c=«literal» e= n=«digit» m=«digit» p='«glob_pattern»'¶set -- «literals»
glob_pattern: a* *b ? [ab]* *.* *[0-9] *:
functions:
  1 | «definition0»¶«definition1 +f0»¶«definition2 +f0 +f1 +exits»
definition0:
  3 | f0() «body»
  1 | function f0 { «list»; }
definition1:
  1 | f1() «body»
definition2:
  1 | f2() «body»
body:
  5 | { «list»; }
  4 | {¶local «var»=«value» «var»¶«list»¶}
  2 | { «effect»; «print»; «effect»; }
  1 | ( «list +sub» )
  1 | { «list»; } 2>/dev/null

statements:
  1 | «statement»¶«statement»¶«statement»¶«statement»¶«statement»¶«statement»¶«statement»¶«statement»
statement:
  8 | «and_or»¶show $?
  4 | «and_or»¶state
  3 | (set -e; «list +sub»; «list +sub»; show end)¶show $?
  1 | (set -u; «list +sub +nounset -f0 -f1 -f2»; show end)¶show $?
  1 | (exec 8>&1; trap 'show err $? >&8' ERR; «list +sub -exits -f2»; show end)¶show $?
  3 | d=$( «substituted +sub»)¶state; show "$@" *.txt "${PWD##*/}"
  1 | d=$(readonly «var» n; state)¶a=1$a b=2$b c=3$c n=4
  1 | trap «trap_action +trap single» USR1¶kill -USR1 $$¶show $?
  1 | trap «trap_action +trap single» EXIT
  1 | alias say=«alias_text single»¶say «words»¶unalias say
alias_text:
  2 | show «literal»
  1 | a=«literal»; show "$a"
  1 | ! show
ending:
  3 | «and_or»
  1 | exit «small»
  2 | set -e¶«list»¶«list»¶show end

list:
  6 | «and_or»
  4 | «and_or»; «and_or»
  2 | «and_or»¶«and_or»¶«and_or»
  1 | «and_or» # «plain» ) ' "¶«and_or»
and_or:
  14 | «command»
  2 | «condition +tested» && «command»
  2 | «condition +tested» || «command»
  1 | «condition +tested» &&¶«command +tested» || «command»
  1 | ! «command -function -loop +tested»
condition:
  5 | «test»
  3 | «status»
  3 | «command»
  1 | ! «test»

# What $( ) runs. A shell that spares the fork must keep every effect from reaching its parent.
substituted:
  5 | «print»
  4 | «effect»; «print»
  2 | «effect»; «effect»; state
  2 | «print»; «status»
  1 | «print»; exit «small»
  1 | printf '%s\n\n\n' «word»
  1 | case «value» in «pattern») «print»;; *) «effect»;; esac
  4 f0 | «call»
  4 | «list»

command:
  14 | «print»
  10 | «effect»
  4 | «status»
  2 | «test»
  6 f0 | «call»
  5 | «jump»
  2 | «utility»
  22 deep | «compound»
  5 deep | «redirected -exits -f2»
  4 deep !nounset | «here_document»
  4 deep | «pipeline»

print:
  14 | show «words»
  2 | echo . «words»
  1 | state
  1 | show "$@"
  1 | show $?
  1 | («blank_separators»; show «plain»«all» «all»«literal» «all»)
  1 | show "${«var»«slashes»«search»}"
  1 | printf '«format»' «words»
  1 | printf '«number_format»' $((«sum»))
  1 | echo «echo_option» «literal» 'a\tb'
  1 function !trap | show "$FUNCNAME"
# With other separators, ash loses an empty field at the start of a parameter.
blank_separators:
  1 | unset IFS
  1 | IFS=' '
  1 | IFS=
format: %s\n [%s]\n %s-%s\n %5s|%-4s|\n %.2s\n %s%%\n \101%s\t\n
number_format: %d\n %04d\n %x\n %+d\n %o\n %-5d|\n %u\n %#x\n
echo_option: -n -e -E -ne --
status:
  3 | true
  4 | false
  3 | ret «small»
  1 | :
  1 | (exit «small»)
  1 | $(ret «small»)
  1 | d=$(ret «small»)
  1 | no_such_command 2>/dev/null
  1 | lines <missing
  1 | let "«sum»"
test:
  3 | [ "${«name»}" «string_comparison» "«quoted_text +quoted»" ]
  2 | [ «string_test» "«quoted_text +quoted»" ]
  3 | [ "$«int»" «comparison» «digit» ]
  1 | test «file_test» «file»
  1 | [ ! «file_test» «file» ]
  1 | [ "x$a" = "x$b" «connective» "$n" -gt «digit» ]
  1 | [[ "x${«name»}" == x«glob_test» ]]
  1 | [[ "$n" -lt «digit» «logical» -n "x$a" ]]
  1 | [[ "x${«name»}" =~ "«regex»" ]]
string_comparison: = = != ==
string_test: -n -z
comparison: -eq -ne -lt -le -gt -ge
file_test: -e -f -d -s -x -L
file: a.txt dir missing dir/x.c ''
connective: -a -o
logical: && ||
glob_test: a* *b ? *[0-9]* *.*
regex: ^xa b+ [0-9]{2} ^x(a|b)*$ a.b
call:
  4 | «callee» «words»
  2 | «callee»
  1 | «callee» "$@"
  1 | «var»=«literal» «callee» «literals»
callee:
  2 | f0
  3 f1 | f1
  4 f2 | f2
jump:
  1 | show «word»
  4 loop | «leave»
  1 loop | «test» && «leave»
  3 function !trap | return «small»
  1 function !trap | return
  1 sub | exit «small»
  1 sub exits !trap | exit
  1 sub | «fatal»
leave: break continue
fatal:
  2 | : ${u?}
  1 | : "${«var»:?«plain»}"
  1 | : $((1 / 0))
  1 | : <missing
  1 | { readonly r=1; r=2; }
  1 | eval 'if'
  1 | . ./missing

effect:
  8 !repeat | «var»=«value»
  4 repeat | { «x=var»=«value»; «x»=${«x»:0:20}; }
  4 | «var»=«literal»
  1 | «var»=«literal» «var»=${«name»}
  2 | «x=var»=${«x»}«literal»
  1 | «x=var»="${«x»} «plain»"
  3 | «int»=$(((«sum») % 100))
  1 | : $((«arithmetic»))
  2 | unset «var»
  3 !repeat | set -- «words»
  2 | set -- «literals»
  1 | set --
  1 | set -- "$@" «literal»
  2 | { [ $# -eq 0 ] || shift; }
  3 | IFS=«separators»
  1 | unset IFS
  1 | set «option»
  1 | set «sign»o pipefail
  1 | export «var»
  1 | export «var»=«literal»
  1 | export -n «var»
  3 function !trap | local «var»=«literal»
  1 function !trap | local «var»="${«name»}" IFS=«separators»
  1 function !trap | { local -; set -f; }
  1 sub | set «sign»e
  1 sub | cd dir 2>/dev/null
  1 sub | umask «mask»
  1 sub f0 !function | f0() { show redefined; }
  2 sub exits !trap | trap «trap_action +trap -loop single» EXIT
  1 sub !trap | trap - EXIT
separators: : : , $':\x20' $'\x20' '' $'\n' $'\x20\t\n' a ., /
option: -f +f +f -C +C
sign: - +
mask: 077 027 u=rwx,g=rx,o=
trap_action:
  3 | show trap $?
  2 | state
  1 | show trap; false
  1 | a=trapped; show "$a"
  1 sub | show trap; exit «small»

utility:
  2 | { OPTIND=1; while getopts :ab:c o «options»; do show "$o" "${OPTARG-}"; done; show $OPTIND; }
  2 | «var»=«literal» printenv «var»
  1 | printenv «var»
  1 | command -v «command_name»
  1 | command printf '%s\n' «word»
  1 | show "${PWD##*/}" "$(umask)"
  1 | { «var»=«literal» :; state; }
  1 | { «var»=«literal» true; state; }
  1 | ${e} show «word»
  1 | "sh"o\w «word»
options:
  3 | «flag» «flag»
  1 | «flag» «flag» «flag»
flag: -a -b -ac -bx -abc -z -- x -
command_name: show cd if no_such_command

compound:
  4 | if «condition +tested»; then «list»; fi
  3 | if «condition +tested»; then «list»; else «list»; fi
  1 | if «list +tested»¶then «command»¶elif «condition +tested»¶then «command»¶else «command»¶fi
  3 !repeat | for «var» in «words»; do «list +loop +repeat»; done
  2 | for «var» in «literals»; do «list +loop +repeat»; done
  1 !repeat | for «var» do «list +loop +repeat»; done
  2 | { i«#»=0; while [ $((i«#» += 1)) -le «small» ]; do «list +loop +repeat»; done; }
  1 | { i«#»=0; until «condition -loop +repeat +tested»; [ $((i«#» += 1)) -gt 2 ]; do «list +loop +repeat»; done; }
  1 | for i in 1 2; do for j in 1 2; do «command +loop +repeat»; «leave» 2; done; show no; done
  4 | case «value» in «pattern») «list»;; «pattern»|«pattern») «command»;; esac
  2 | case «value» in¶(«pattern») «command»;;¶«literal») ;;¶*) «list»¶esac
  3 | { «list»; }
  4 | ( «list +sub -loop» )
  2 | (set -e; «list +sub -loop»; show on)
  3 exits !trap | (trap «trap_action +trap +sub single» EXIT; «list +sub -loop»)
  2 | eval «list single»
  1 | eval «and_or double»
  2 !tested !defining | { printf '%s\n' «list -loop -function single» >|s«#»; . ./s«#»; }
  2 !tested !defining | { { «list +sub -loop»; } & wait $!; }
  1 | { g«#»() { «list +function -loop»; }; g«#» «words»; }

# Descriptor 42 is clear of those that ash saves from 10 up; it loops for ever if one of them is closed.
# Each use has a file of its own. Standard error never joins the output: messages differ between shells.
redirected:
  3 | { { «list»; } >|t«#»; lines <t«#»; }
  2 | { «print» >t«#»; «print» >>t«#»; lines <t«#»; }
  2 | { «list»; } >/dev/null
  1 | { «list»; } >&2
  1 | { «list»; } </dev/null
  1 | { { echo «plain» >&3; «command»; } 3>&1 >/dev/null; }
  1 | { { echo out; echo err >&2; } «both»t«#»; lines <t«#»; }
  1 | { echo out; echo err >&2; } «shuffle» | lines
  1 | { exec 4>|t«#»; show «literals» >&4; exec 4>&-; lines <t«#»; }
  1 | { echo «plain» >|t«#»; exec 42<t«#»; read -r «var» <&42; exec 42<&-; }
  1 | { echo «plain» «plain» >|t«#»; echo X 1<>t«#»; lines <t«#»; }
  1 | { >|t«#» show «words»; lines 0<t«#»; }
  1 | { printf '%s\n' «literals» >|t«#»; { «read»; lines; } <t«#»; state; }
  1 | echo «plain» >&7
  1 | lines < <(show «literals»)
both: &> >| 2>|
shuffle:
  1 | 2>&1
  1 | 2>&1 >/dev/null
  1 | >/dev/null 2>&1
  1 | 3>&1 1>&2 2>&3
here_document:
  4 | { lines <<E«#»¶«document»¶E«#»¶}
  1 | { lines <<-E«#»¶→«plain»«document»¶→E«#»¶}
  1 | { lines <<'E«#»'¶«document»¶.¶E«#»¶}
  1 | { lines <<A«#»; lines <<\B«#»¶«plain» $a¶A«#»¶«plain» $a¶B«#»¶}
  1 | { cat <<E«#» | lines¶«plain» ${«name»}¶E«#»¶}
  3 !repeat | { «read» <<E«#»¶«document»¶E«#»¶state; }
  3 | { «read +escapes» <<'E«#»'¶«text»«read_tail»¶E«#»¶state; }
  1 | { while «read»; do «list +loop +repeat»; done <<E«#»¶«text»¶«text»¶E«#»¶}
read_tail: «» «» \:x \\y «plain» \¶z
read:
  3 | read «read_option» «read_names»
  3 | IFS=«separators» read «read_option» «read_names»
read_option:
  6 escapes |
  3 | -r
  1 | -r -n 3
  1 | -r -d :
read_names:
  2 | «var»
  2 | a b
  1 | b c d
# The writer ends with exit so that it holds the pipe open until its last command is done.
pipeline:
  3 | «print» | slurp
  3 | { «list +sub -loop»; exit $?; } | lines
  3 | { «list +sub -loop»; exit $?; } | { slurp; «list +sub -loop»; }
  1 | «status» | «status»
  1 | «print» | lines | { slurp; «status»; }
  1 | printf '%s\n' «words» | while «read»; do state; done
)RULES";

}  // namespace simi::difftest
