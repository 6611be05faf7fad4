#include "difftest/generate/rules.h"

namespace simi::difftest {

const char* const kPosixWordRules = R"RULES(
# a to c hold text, n and m integers; e is always empty and u always unset. A check may use d as it likes.
var: a a b b c
int: n m
name: «var» «var» «var» «var» «var» «int» e u 1 1 2 3
small: 0 1 1 2 2 3
digit: 0 1 2 3 4 5 7 9
nonzero: 1 2 3 4 7
plain: a b ab abc x1 foo a.b a/b/c a:b 12 a,b aXb a-b b.txt k=v a0

literal:
  8 | «plain»
  5 | '«text»'
  2 | "«text»"
  1 | ''
  1 | «awkward»
  2 wild | «special_characters»
  1 dollar-quote | «dollar_quoted»
text:
  3 | «plain» «plain»
  1 |  «plain»  «plain»→«plain» «»
  1 | «plain»:«plain»::«plain»:
  1 | :«plain» : «plain», ,
  1 | «plain»¶«plain»¶
  1 |  «»
awkward: "it's" '"q"' '$a' \# a\;b '(' ')' '}' '~' '!' '&' \' \" "\"" \$
special_characters: 'a\b' 'a\' '\\' \\ "\\" "\a" '*' \? "[a]" '`x`' "\`"
dollar_quoted: $'a\tb' $'\x41\n' $'\101\'' $'\"' $'a\x20b'
glob: * *.txt ?.txt [ab].* [!a]*.txt dir/* */ */*.c .h* no*such [a-c]* dir/?.c ./*.txt d*/../a.* [[:upper:]]* *[!t] ?hidden
literals:
  1 | «literal»
  2 | «literal» «literal»
  2 | «literal» «literal» «literal»

words:
  5 | «word»
  3 | «word» «word»
  1 | «word» «word» «word»
word:
  12 | «part»
  6 | «part»«part»
  2 | «part»«part»«part»
  1 | "$@"
  1 | ${1+"$@"}
  1 | "«plain»$@«plain»"
  4 wild | «glob»
  1 wild | «quoted_glob»
quoted_glob: "dir"/*."c" '*'.txt \*.txt [\a"b"].txt ${u-*.txt} ${u-"*".txt}
  1 | "c d"*
part:
  5 | «literal»
  8 | «expansion -quoted -wild»
  8 | "«quoted_text +quoted»"
  1 | "$*"
  1 | ""
value:
  6 | «part»
  3 | «part»«part»

quoted_text:
  6 | «quoted_part»
  3 | «quoted_part»«quoted_part»
  1 | «quoted_part» «quoted_part»
quoted_part:
  10 | «expansion -wild»
  2 | «plain»
  1 | «quoted_character»
  1 wild | «quoted_special»
quoted_character: \$ ~ x# : \¶ '
quoted_special: \\ \a \` * ? \'

expansion:
  8 | ${«name»}
  4 | $«name»«boundary»
  1 | ${#}
  2 | ${#«name»}
  6 deep | ${«name»«test_operator»«operand»}
  1 !pure | ${«var»«assign_operator»«plain»}
  1 !pure !repeat | ${«var»«assign_operator»${«name»} «plain»}
  6 | ${«name»«trim_operator»«pattern»}
  3 | $((«sum»))
  4 deep | $( «substituted -open -quoted -pure +sub -loop -function»)
  1 deep !quoted | «simple_output -open +sub backquoted»
  1 quoted | `echo «plain» $n`
boundary: . - : , /
test_operator: - :- :- + :+
assign_operator: = :=
trim_operator: # ## % %%
substituted:
  5 | «simple_output»
  4 inherit-errexit | «commands_output»
  4 !inherit-errexit | set +e; «commands_output»
simple_output:
  3 | echo «plain» «plain»
  2 | show «literal» "$«var»"
  1 | printf '%s\n\n' «literal»
commands_output:
  3 | «print»
  2 | «effect»; state
  1 | «print»; exit «small»
  3 | «list»

# Inside double quotes, a further double quote in the operand is unspecified.
operand:
  4 | «plain»
  2 | «plain» «plain»
  1 |
  4 | «expansion»
  1 | «expansion»«expansion»
  3 !quoted | "«quoted_text +quoted»"
  1 !quoted | «plain» "«text»"
  2 !quoted | «literal»
  1 quoted !pure | '«plain»'
  1 | \}

pattern:
  5 | «pattern_part»
  5 | «pattern_part»«pattern_part»
  1 | «pattern_part»«pattern_part»«pattern_part»
  2 | *«pattern_part»*
pattern_part:
  6 | *
  3 | ?
  6 | «pattern_letter»
  4 | «bracket»
  1 | "${«name»}"
  1 | ${«pattern_source»}
  1 | «quoted_pattern»
pattern_source: p p n e
pattern_letter: a a b b c . : / 1 x ab ,
bracket:
  6 | [«negation»«members»]
  3 | [«negation»«members»«members»]
  2 | «odd_bracket»
negation: «» «» !
members: a b 0 ab a-c b-x 0-9 A-Z [:«class»:] [:«class»:]
class: alpha digit alnum upper lower space blank punct xdigit
odd_bracket: []a] [!]] [a-] [-a] [\]b] [a\-c] ["a"b] [*?] [a!] [a^] [\!a] ["!"a] [a"-"c] [[] [\\]
quoted_pattern: \* \? "*" '?' \\ "[" \[ '.' "a*" \a

# Operands are small and only one side of a product is open, so nothing overflows.
assignment:
  1 | «int» «assigning» («sum») % 50
assigning: = = += -= ^= |= &=
sum:
  4 | «term»
  6 | «term» «operator» «term»
  3 | «term» «operator» «term» «operator» «term»
  1 | «term» ? «term» : «term»
term:
  8 | «atom»
  2 | «atom» * «digit»
  2 | «atom» «dividing» «divisor»
  1 | («digit» «shifting» «small»)
atom:
  6 | «digit»
  5 | «int»
  2 | $«int»
  1 | «number»
  1 | «unary» «int»
  1 | ${#«var»}
  2 deep | («sum»)
  1 deep | $((«sum»))
number:
  2 | 0x1F
  1 | 0Xa
  2 | 100
  2 octal | 01«small»
unary: - + ! ~
operator: + + - - < <= > >= == != & | ^ && ||
dividing: / %
divisor: 1 2 3 7 -2
shifting: << >>

document:
  2 | «document_line +quoted +pure»
  1 | «document_line +quoted +pure»¶«document_line +quoted +pure»
document_line:
  5 | «quoted_text»«plain»
  2 | →«plain» «quoted_text» '«plain»' "«plain»"
  1 |  «plain»:«plain»  $* ~
  2 open | \" \$a \\ \a \` *
)RULES";

}  // namespace simi::difftest
