#include "difftest/generate/rules.h"

namespace simi::difftest {

const char* const kPosixCheckRules = R"RULES(
word_check:
  6 | show «words +wild»
  3 | (IFS=«separators»; d='«text»'; show $d «plain»$d"" ${d}«plain»)
  2 | (IFS=«separators»; set -- «literals»; d=$*; show "$*" "$d" "«plain»$@«plain»" "$@""$@")
  1 empty-fields | (IFS=«separators»; set -- «plain» '«plain» «plain»' «plain»; show «all» x«all»y)
  1 | (set --; show "$@" «literal»"$@" "$*" $@ ${1+"$@"})
  2 | (unset d; «maybe_set»; show ${d«test_operator»«plain»} "${d«assign_operator»«plain»}" "$d" ${#d})
  3 | (set «rare_sign»f; d='«glob»'; show $d "$d" «glob»)
  1 | (set -- 1 2 3 4 5 6 7 8 9 «plain» «plain»; show ${10} $10 ${11} $9 $#; shift «digit»; show "$@")
  2 | (HOME=«home»; d=~/a:~:b~; show ~ ~/a "~" \~ a~ "$d" ${u-~} a:~)
  1 | show "$(printf '«plain»\n\n«plain»\n\n')" $(printf ' «plain»\n«plain» \n')
  1 | show `echo \`echo «plain»\`` "`echo \"«plain»  «plain»\"`" `echo \\$a \$n`
  2 | (IFS=«mixed_separators»; d='«gap»«plain»«gap»«plain»«gap»«gap»'; show $d; printf '%s\n' "$d" | { read -r a b; show "$a" "$b"; })
  1 | (set -- «literals»; show "${#1}" "${2-U}" "${3:+«plain»}" "${1«trim_operator»«edge»}" "$#")
  1 | (d=«plain»; while [ ${#d} -lt «size» ]; do d=$d$d; done; «long_use»)
mixed_separators:
  2 | ': '
  1 | ' '
  1 | ' →,:'
  1 | :
gap:
  2 |  «»
  1 |  : «»
  1 | :
  1 | → «»
  1 |
size: 100 1000 5000
# Where printf is no built-in, the system limits its operands.
  1 ash | 70000
long_use:
  1 | b=$(printf '%s\n' "$d"); show ${#b}
  1 | printf '%s\n' "$d" x >.t«#»; { read -r a; read -r b; } <.t«#»; show ${#a} "$b"; : >.t«#»
  1 | b=$(cat <<E«#»¶$d¶E«#»¶); show ${#b}
  1 | set -- "$d" x; b="$*"; d=; show ${#b} "$d"
maybe_set: : d= d=x
all: $@ $* ${@} ${*}
rare_sign: + + + -
home:
  2 | /h
  1 | '/a b'
  1 | '*'

pattern_check:
  4 | for d in «subjects»; do case $d in «pattern») echo y;; *) echo n;; esac; done
  4 | for d in «subjects»; do show "${d«trim_operator»«pattern»}"; done
  3 | for d in «characters»; do case $d in «bracket») echo y;; *) echo n;; esac; done
  2 | d=«long_subject»; show "${d#«x=edge»}" "${d##«x»}" "${d%«x»}" "${d%%«x»}"
  2 | for d in «every_character»; do case $d in [«negation»«members»]) printf y;; *) printf n;; esac; done; echo
  2 | for d in '' a b aa ab ba aba abab; do case $d in «short_pattern») printf y;; *) printf n;; esac; show "${d«trim_operator»«short_pattern»}"; done
  1 | case «x=subject» in «x») echo y;; *) echo n;; esac
  1 | d='«stored_pattern»'; case «subject» in "$d") echo quoted;; $d) echo y;; esac
every_character:
  1 | / 0 9 : @ A F G Z '[' _ '`' a b c d f g x y z '{' '~' '!' ' ' '→' '¶'
short_pattern: «ab»*«ab» «ab»«ab»*«ab» *«ab»*«ab» «ab»*«ab»* «ab»«ab» «ab»**
ab: a a b ?
subjects:
  1 | «subject» «subject» «subject» «subject» «subject» «subject»
subject: «plain» «plain» «plain» «character» «character»«character» «long_subject» ''
long_subject: a.b.c a/b/c abab a1b22 aab:ab: xa0 'a*b?'
characters:
  1 | a b c «character» «character» «character» «character» «character» «character» «character»
character: a b c d x z A Z 0 1 9 . : - _ ']' '[' '!' '^' '*' '?' '\' «space» "→"
space:
  1 | ' '
edge: *. .* */ /* *b a* *a b* ? ?? *[0-9] [a-c]* a*b * *[!a] *b*

arithmetic_check:
  5 | show $((«sum»)) $((«sum»))
  3 | show $((«digit» «any_operator» «nonzero»)) $((«x=nonzero» «any_operator» «x»)) $((«int» «operator» -«nonzero»))
  3 | show $((«digit» «operator» «digit» «operator» «digit»)) $((«digit» «operator» «digit» * «digit» «operator» «digit»))
  1 | show $((9«digit» «dividing» «nonzero» «dividing» «nonzero»)) $((-1«digit» «dividing» «nonzero»)) $((1 + «small» «shifting» 1 + «small»))
  3 | d=«digit»; show $((d «any_assigning» «nonzero»)) $d
  1 unused-operands | d=0; show $((«small» «logical» (d = «nonzero»))) $d
  1 unused-operands | d=0; show $((«small» ? (d += 1) : (d += 2))) $d
  1 !ash | show $((«small» ? «digit» : «small» ? «digit» : «digit»))
  1 | show $((«small» ? «digit» : «digit»)) $((«unary» «unary» «digit»))
  1 | show $((d = k = «digit»)) $d $k
  3 | show $((«signed» «operator» «signed»)) $((«signed» «dividing» «divisor»)) $((-«nonzero» >> «small»)) $((- «signed» * «signed»))
  3 | for d in 1 2 3 6; do show $((d «x=operator» 3 «y=operator» 5)) $((6 «x» d «y» 2)) $((0 «x» 1 «y» d)) $((d «y» 2 «x» 1)); done
  2 | for d in 1 2 3 6; do show $((d «x=bitwise» 3 «y=bitwise» 5)) $((6 «x» d «y» 2)) $((d «operator» 2 «shifting» 1)); done
  1 | : $((d = «digit»)); d=«digit»; show $((d + 1)); unset d; d=«digit»; show $((d))
  1 | d=«stored_number»; show $((d)) $(($d + 1)) $((d * 2))
  1 wide-arithmetic | show $((«wide» «operator» «nonzero»)) $((1 << 3«digit»)) $((«wide» «dividing» «nonzero»))
signed: «digit» -«nonzero» -1«digit»
bitwise: & | ^ && || ==
any_operator: «operator» «operator» «dividing» «shifting» *
any_assigning: = += -= *= /= %= <<= >>= &= ^= |=
stored_number: -3 +4 0x10 «number»
wide: 2147483647 2147483648 4294967296 9007199254740993 -4294967297

syntax_check:
  2 | show «reserved» «reserved»; for d in «reserved» «reserved»; do show $d; done
  1 | case «x=reserved» in (x|«x») echo y; esac
  2 | show a#b «plain» #«plain» ) ' "
  2 | sh\¶ow «plain»\¶«plain» "«plain»\¶«plain»" '«plain»\¶«plain»' \¶$\¶n
  1 | i\¶f true &\¶& true; th\¶en echo y; fi
  1 | show "$(case «plain» in a*) echo y;; (*) echo n;; esac)" "$(echo ')' # )¶)"
  1 | show "$(cat <<E«#»¶«plain» ) ' $n¶E«#»¶)"
  1 | show $( (echo «plain») ) $((«digit»+(«digit»))) "$()"
  1 | { echo a;}&&(echo b)||{ echo c;};echo d|cat
  1 | echo «plain» |¶¶cat &&¶# «plain»¶echo y
  1 | for d¶in «literals»¶do show "$d"¶done; for d in; do show no; done; show $?
  1 | if (exit «small») then echo y; else { echo n; } fi
  1 | case «plain»¶in¶esac; show $?
  1 | k«#» ( )¶{ echo «plain»; }; k«#»
  1 | "sh"o\w «word»; ${e} show «word»; d=show; $d x=«plain»
  1 | show→«plain»→ «plain» { } ! $ "$ "
reserved: if then else fi do done case while for { } ! in

alias_check:
  2 | alias say=«alias_text single»¶say «words»¶unalias say
  1 | alias say='show «blank»' it=«plain»¶say it it; \echo it¶unalias -a
  1 | alias echo='echo «plain»'¶echo a; 'echo' b¶unalias echo¶echo c
  1 | alias when=if say=tell tell=show¶eval 'when true; then d=1 say «plain»; fi'¶unalias when say tell
  1 | alias say='show «plain»'¶d=$(alias say); unalias say; eval "alias $d"¶say¶unalias say
alias_text:
  2 | show «alias_word»
  1 | a=«alias_word»; show "$a"
  1 | ! show
# ash counts the newlines of an alias in LINENO.
alias_word:
  1 alias-lines | «literal»
  1 !alias-lines | «plain»
  1 !alias-lines | «awkward»
blank: «» x

utility:
  3 | printf '«format»\n' «literal» «literals»
  3 | printf '«number_format»\n' «printf_number» «printf_number»
  1 | printf '%s|%d|%b|\n' «plain»
  2 | printf '%«printf_flag»«printf_width»«conversion»|\n' «printf_number» 0
  1 | printf '%«printf_flag»«printf_width»d|\n' -«nonzero» -1«digit»«digit»
  1 | printf '%b|' '«plain»«b_escape»«plain»' «plain»; echo
  1 | printf '«plain»«escape»x\n'
  1 | printf '%c%c\n' «plain» «plain»
  1 printf-positions | printf '%2$s %1$s\n' «plain» «plain»
  5 | «read» <<'E«#»'¶«text»«read_tail»¶E«#»¶show $?; state
  1 | printf '%s' '«plain» «plain»' | (read a b; show $? "$a" "$b")
  3 | OPTIND=1; while getopts «option_string» d «options»; do case $d in b|:) show "$d" "$OPTARG";; *) show "$d";; esac; done; show "$d"
  2 | (set -- «options» x; OPTIND=1; while getopts :ab:c d; do :; done; show $OPTIND)
  1 unset-optarg | OPTIND=1 OPTARG=x; getopts «option_string» d «flag» x; show "$d" "${OPTARG-U}"
  3 | [ «test_operands» ]; show $?
  2 | for d in -1 0 1 2 10; do [ $d «comparison» «small» ]; show $?; done
  1 | echo a >.t«#»; for d in a.txt .t«#» missing; do [ -s $d ]; show $?; done
  2 | : >.t«#»; chmod «mode» .t«#»; for d in -r -w -x -u -g -f; do [ $d .t«#» ]; printf $?; done; echo; chmod 644 .t«#»
  1 | ln -s «link_target» .l«#»; for d in -e -f -d -h -L -c -b -p -S -s; do [ $d .l«#» ]; printf $?; done; echo
  1 | for d in «file» «file» «file»; do test «file_test» "$d"; show $?; done
  1 test-order | [ «plain» «order» «plain» ]; show $?
  1 test-files | [ a.txt «file_comparison» ]; show $?
  4 | (unset x; «export_step»; «export_step»; show "${x-U}"; sh -c 'echo "${x-U}"')
  1 | x=«plain» sh -c 'echo "$x" "$0" "$#" "$1"' «plain» «plain»; show "${x-U}"
  1 declarations | (d='«text»'; «declaring» x=$d y=~/a; show "$x" "$y")
  2 | (export x=«hard_to_quote»; d=$(export -p); unset x; eval "$d"; show "$x")
  1 | (x=«hard_to_quote»; d=$(readonly x; readonly -p | grep ' x='); unset x; eval "$d"; show "$x")
  3 | «status»; «without_a_body»; show $?
  1 | for d in 1 2; do for k in 1 2; do show $d $k; «leave» «loop_count»; done; show no; done; show $?
  1 | d=$$; (show $((d == $$)) $((d == $(echo $$)))); sh -c '[ $PPID = $1 ]' sh $$; show $?
  1 | (k() { :; }; unset -f k; command -v k || echo none; command -p true; show $?)
  1 | (k() { show "$a"; }; a=«literal» k)
  1 | (k() { echo y; }; k=1; unset «unset_option» k; show "${k-U}"; command -v k || echo none)
  3 | (cd «folder»; «cd_step»; show "${PWD##*/}" "${OLDPWD##*/}"; d=$(pwd); show "${d##*/}" *)
  1 | (ln -s dir/../dir .l«#»; cd «link_option» .l«#»; d=$(pwd «link_option»); show "${PWD##*/}" "${d##*/}")
  2 | (umask «mask»; umask «mask»; umask -S; : >.t«#»)
  1 | command -v «command_name» || echo none
  1 | (echo() { show no; }; command echo «plain»)
  1 | (set «sign»«x=option_letter»; case $- in *«x»*) echo on;; *) echo off;; esac)
  1 | (set -o «option_name»; d=$(set +o); set +aCfu; eval "$d"; for d in a C f u; do case $- in *$d*) echo $d;; esac; done)
  1 | (set -u; set --; show "${u-x}" "${u+x}" "$@" "$*" "$e")
  2 | (set «plain» «literals»; shift «shift_count»; show "$@")
  1 | «status»; eval «eval_operands»; show $?
  1 | echo 'show "$@"; a=dot; «dot_end»; echo on' >.s«#»; «status»; . ./.s«#»; show $? "$a"
  1 | (exit «small») & d=$!; (exit «small») & wait $d; show $?; wait; show $?
  1 | (exec echo «plain»; echo no); (exit 2«digit»); show $?
  1 | (no_such_command); show $?; (./a.txt); show $?
  1 | kill -l «signal_number»
  2 | (export x=«plain»; sh -c 'echo "${x-U}"'; «export_step»; sh -c 'echo "${x-U}"'; unset x; sh -c 'echo "${x-U}"')
  1 | (set -a; «assigning_x»; set +a; y=«plain»; sh -c 'echo "${x-U}" "${y-U}"')
  2 | (exit «large_status»); show $?; k«#»() { return «large_status»; }; k«#»; show $?; d=$(exit «large_status»); show $?
  1 | echo a >.t«#»; (set -C; echo b «writing».t«#» || echo refused); cat .t«#»
  2 pipefail | (set «sign»o pipefail; «stage» | «stage» | «stage»; show $?; ! «stage» | «stage»; show $?)
  2 | (d=1; (d=2; (d=3; show $d); show $d; b=$(d=4; unset a); show $d "${a-U}"); show $d)
  1 | (k() { echo 1; k() { echo 2; }; echo 3; }; k; k; unset -f k; k || echo gone)
  1 | (k() { [ $1 -gt 0 ] || return 0; k $(($1 - 1)) x; show "$@"; }; k «small»)
  2 | (mkdir .p«#» .q«#»; echo 'echo p "$@"' >.p«#»/k; echo 'echo q "$@"' >.q«#»/k; chmod +x .q«#»/k; chmod «sign»x .p«#»/k; d=$PATH; PATH=.p«#»:.q«#»:$d; k «plain»; PATH=.q«#»:$d; k)
  1 | (echo 'echo found' >dir/.s«#»; PATH=dir:$PATH; . .s«#»)
  2 | sh «sh_option» -c 'echo "$0" "$#" "$@" ?.txt; (exit 3); echo on $u' «plain» «literals»; [ $? = 0 ]; show $?
  1 | echo 'echo "$#" "$@"; exit «small»' >.s«#»; sh .s«#» «literals»; show $?; sh -s «plain» «plain» <.s«#»; show $?
  1 checks missing-script | sh missing; show $?
  1 checks | echo «plain» | { cat & wait; }
  1 | echo a >.t«#»; { cat <.t«#» & wait; }
  1 | (ulimit -f 1«digit»; ulimit -f)
  1 dollar-quote | show $'«plain»«escape»x' $'\x4a'
hard_to_quote: "it's" "a''b" "'" '$a"' 'a\b' 'a;b' «plain»
without_a_body:
  1 | if (exit «nonzero»); then :; fi
  1 | for d in $e; do :; done
  1 | while (exit «nonzero»); do :; done
  1 | until :; do :; done
  1 | case a in b) :;; esac
  1 | case a in a) ;; esac
  1 | k«#»() { :; }
  1 | d=«plain»
  1 | $e
loop_count: 1 2 3 9
assigning_x:
  2 | x=«plain»
  1 | : ${x=«plain»}
  1 checks | : $((x = 1))
  1 | read x <a.txt
  1 checks | for x in «plain»; do :; done
large_status: 64 125 127 128 200 255
sh_option: -e -f -u -n +e -ef
format: %s [%s] %s-%s %5s|%-4s| %.2s %s%% %4.1s| %s%s%s
number_format: %d %i %04d %x %X %+d %o %-5d| %5d %.3d %#x %#o %d,%d «percent_space»
percent_space:
  1 | % d
printf_number: «digit» 1«digit» 255 010 0x1f +3 "'a"
printf_flag: «» - 0
printf_width: «» 1 4 .3 6.2
conversion: d i o u x X
escape: \b \f \v \t \\ \101 \n \a \60 %% \r
b_escape: \t \\ \0101 \n \c
read_tail: «» «» \:x \\y «plain» \¶z
option_string: :ab:c :ab:c ab:c
options:
  3 | «flag» «flag»
  2 | «flag» «flag» «flag»
flag: -a -b -ac -bx -abc -z -- x - -c
test_operands:
  1 |
  2 | «test_word»
  2 | ! «test_word»
  2 | «string_test» «test_word»
  3 | «test_word» «equality» «test_word»
  1 | ! «string_test» «plain»
  2 | ! «test_word» «equality» «test_word»
test_word: a a b '' '' = ! -n -z -f 0 '('
order: \< \>
file_comparison:
  1 | -ef ./a.txt
  1 | -ef b.txt
  1 | -nt missing
  1 | -ot missing
export_step:
  3 | x=«plain»
  2 | export x
  2 | export x=«plain»
  1 | unset x
  1 | set «sign»a
  1 | x=«plain» true
  1 | : ${x=«plain»}
  1 | for x in «plain»; do :; done
  1 | (export x=«plain»)
mode: 000 400 200 100 755 4600 2700
link_target: a.txt missing /dev/null
declaring: export readonly
unset_option: -f -v
folder: dir ./dir/ dir/.. dir/../dir .
cd_step:
  2 | :
  2 | cd - >/dev/null
  1 | cd missing || echo failed
  1 | (cd /)
  1 | HOME=$OLDPWD/dir; cd
  1 | CDPATH=$OLDPWD; cd dir >/dev/null
link_option: -L -P
mask: 077 027 002 u=rwx,g=rx,o= g-r o+w a=rx,u+w go=
command_name: show cd if export no_such_command
option_letter: a C e f u
option_name: allexport noclobber noglob nounset
shift_count: «» 0 1 2
eval_operands:
  1 |
  1 | ''
  1 | show '$?' «plain»
  1 | 'd=«plain»;' show '$d'
dot_end:
  1 | :
  1 | return «small»
  1 | (exit «small»); return
signal_number: 1 2 3 6 9 14 15

trap_check:
  4 | (trap «trap_action single» «exit_name»; «subshell +trapped»)¶show $?
  1 | (trap «trap_action single» EXIT; «trap_change» EXIT; «status»)¶show $?
  1 | (trap 'echo outer' EXIT; (echo in); d=$(echo in); show "$d"; (trap 'echo inner' EXIT; exit «small»))¶show $?
  1 | d=$(trap «trap_action single» EXIT; «status»)¶show $? "$d"
  1 | (trap 'show $?; exit «small»' EXIT; «status»)¶show $?
  1 | (trap 'echo bye' EXIT; «fatal»; show on) || echo failed
  1 | (set -e; trap 'show $?' EXIT; (exit «small»); show on)¶show $?
  1 | (k() { trap 'echo bye' EXIT; }; k; echo on)
  4 | trap «trap_action single» «x=signal»¶kill -s «x» $$¶show $?¶trap - «x»
  1 | trap '' «x=signal»¶kill -s «x» $$¶sh -c 'kill -s «x» $$; echo alive'¶trap - «x»
  1 | trap 'echo caught' USR1 USR2¶kill -s USR2 $$¶kill -s USR1 $$¶trap - USR1 USR2
  1 | (trap 'echo «plain»' EXIT; trap >.t«#»; trap - EXIT; . ./.t«#»)
  1 | sh -c 'trap "echo no" TERM; trap - TERM; kill $$; echo no'; kill -l $?
trap_action:
  3 | show trap $?
  1 | state
  2 | show trap; (exit «nonzero»)
  1 | a=trapped; show "$a"
trap_change:
  1 | trap -
  1 | trap ''
  1 | trap 'echo second'
exit_name: EXIT EXIT 0
signal: USR1 USR2 TERM HUP INT

errexit_check:
  4 | «subshell»
  2 | «status»
  2 | «status» «logical» «status»
  1 | ! «status»
  1 | { «status» && «status»; }
  1 | ( «status»; show in )
  1 | «stage» | «stage»
  2 | k() { «status»; show in; «status»; }; «errexit_call»
  1 | if «status»; show in; «status»; then «status»; fi
  1 | while «status»; do «status»; break; done
  1 | for d in 1; do «status» && :; done
  1 | show $(exit «small»)
  1 | set +e; «status»
  1 | eval '«status» && :'
  1 inherit-errexit | d=$( «status»; echo in); show "$d"
errexit_call:
  2 | k
  1 | k «logical» show in
  1 | ! k
  1 | if k; then :; fi

# The status that follows an error is only known not to be zero, so none is shown.
fatal:
  2 | : ${u?}
  1 | : "${e:?«plain»}"
  1 | set -u; : «unset_use»
  1 | : <missing
  1 | exec <missing
  3 | readonly r=1; «readonly_change»
  1 | eval 'if'
  1 | . ./missing
  1 | : $((1 +))
  1 | : ${9=x}
unset_use: $u ${#u} ${u%a} "$9"
readonly_change:
  2 | r=2
  1 | export r=2
  1 checks | unset r
  1 | : $((r = 2))
survivable:
  1 | cat <missing
  1 | show a <missing
  1 | { show a; } <missing
  1 | echo a >missing/file
  1 | command . ./missing
  1 | command exec <missing
  1 | cd missing
  1 | false
  1 | (readonly r=1; command export r=2 || echo refused; show $r)
  1 | (readonly r=1; read r <a.txt || echo refused; show $r)
  1 | (set -e; { :; } <missing; show on)

isolated:
  3 | ( «leaking»; «leaking» )
  3 | d=$( «leaking»; «leaking»)
  1 | { «leaking»; } & wait
leaking:
  6 | «effect»
  1 | [ ! -d dir ] || cd dir
  1 | state() { :; }
  1 | readonly «var»
  1 | exec >/dev/null
  1 | umask 077
  1 | for «var» in «plain»; do :; done
  1 | : ${«var»:=«plain»}
)RULES";

}  // namespace simi::difftest
