#include "difftest/generate/rules.h"

namespace simi::difftest {

const char* const kAshCheckRules = R"RULES(
ash_check:
  3 | d=«long_subject»; show "${d:«small»}" "${d:«small»:«small»}" "${d: -«nonzero»}" "${d:1:-1}"
  3 | d=«long_subject»; show "${d/«x=search»/«plain»}" "${d//«x»/_}"
  3 | (set -f; for d in a ab b1 10; do [[ $d «conditional» ]]; printf $?; done; echo)
  2 | for d in a ''; do [ «test_term» «connective» «test_term» «connective» «test_term» ]; printf $?; done; echo
  2 | d=«digit»; show $((d«step»)) $((«step»d)) $((«digit» ** «small» ** 2)) $((2 * d ** 2)) $((d += 1, d * 2)) $((«based»))
  1 | let d=«digit» "d «any_assigning» «nonzero»"; show $? $d
  2 | echo «echo_option» '«plain»«b_escape»x' «plain»; echo
  3 | (k() { local «var» «var»=«literal»; state; j; a=1 b=2 c=3; }; j() { state; «effect»; }; k; state)
  1 | (k() { local -; set -f; echo ?.txt; }; k; echo ?.txt)
  2 | printf '%s\n' «plain»:«plain» «plain» | (read «ash_read_option» a; read; show "$a" "$REPLY")
  1 | (trap 'show err $?' ERR; «status»; «status» || :; ! «status»)
  1 | { echo out; echo err >&2; } &>.t«#»; cat .t«#» <(echo «plain»)
  1 | echo 'show "$@"' >.s«#»; source ./.s«#» «literals»; show "$@"
  1 | (export x=1; export -n x; sh -c 'echo "${x-U}"')
  1 | (PS4='«plain» '; set -x; d=«plain»; : «plain» $n) 2>&1
  1 | (alias say=«literal»; alias say; trap 'echo «plain»' USR1; trap; umask «mask»; umask)
  1 | type «command_name»; show $?
  1 | printf '%«float_format»|\n' 1.5 -0.25 100
  1 | (set -- a b; shift «digit»; show $? "$@")
  1 | function k«#» { show "$FUNCNAME" $LINENO; }; k«#»
float_format: f .1f 8.2f e g
search: a b ab ? a* *b [ab] [!a] . : \* [[:digit:]]
conditional:
  1 | «equality» «conditional_pattern»
  1 | =~ «regex»
  1 | == a* «logical» -z "$e"
conditional_pattern: a a* ?1 *[0-9] 'a*' "?1"
regex: ^a b+ [0-9]{2} ^a$ a.
test_term:
  2 | "$d" «equality» a
  2 | «string_test» "$d"
  1 | ! -n "$d"
  1 | \( «small» -eq 1 «connective» -z "$d" \)
connective: -a -o
step: ++ --
based: 2#101 16#fF 36#z 64#_ 64#A
echo_option: -n -e -E -ne --
ash_read_option:
  1 | -n «nonzero»
  1 | -d :
  1 | -u 0
)RULES";

}  // namespace simi::difftest
