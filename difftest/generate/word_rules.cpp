#include "difftest/generate/rules.h"

namespace simi::difftest {

const char* const kWordRules = R"RULES(
# a to d hold text, n and m integers; e is always empty and u always unset.
var: a a b b c d
int: n m
name: «var» «var» «var» «var» «var» «int» e u 1 1 2 3
small: 0 1 1 2 2 3
digit: 0 1 2 3 4 5 7 9
plain: a b ab abc x1 foo a.b a/b/c a:b 12 a,b aXb a-b b.txt k=v a%b

literal:
  8 | «plain»
  5 | '«text»'
  2 | "«text»"
  1 | ''
  1 | «awkward»
text:
  3 | «plain» «plain»
  1 |  «plain»  «plain»→«plain» «»
  1 | «plain»:«plain»::«plain»:
  1 | :«plain» : «plain», ,
  1 | «plain»¶«plain»¶
  1 | «glob»
  1 | «plain» «glob»
  1 |  «»
awkward: 'a\b' 'a\' '\\' "it's" '"q"' '$a' '`x`' \# a\;b '(' ')' '}' '~' $'a\tb' $'\x41\n' $'\101\'' '!' '&' é
glob: * *.txt ?.txt [ab].* [!a]*.txt dir/* */ */*.c .h* no*such [a-c]* dir/?.c ./*.txt d*/../a.*

literals:
  1 | «literal»
  2 | «literal» «literal»
  2 | «literal» «literal» «literal»

words:
  5 | «word»
  3 | «word» «word»
  1 | «word» «word» «word»
word:
  6 | «part»
  3 | «part»«part»
  1 | «part»«part»«part»
  1 | «whole_word»
  1 | "«plain»«all»«plain»"
whole_word: «glob» «glob» ~ ~/x "~" \~ "$@" "$@" ${1+"$@"} "dir"/*."c" '*'.txt \*.txt "${a}"* [\a"b"].txt
part:
  5 | «literal»
  8 | «expansion -quoted»
  8 | "«quoted_text +quoted»"
  1 | "$*"
  1 | ""
all: $@ $* ${@} ${*}

# A word where no fields are made: an assignment's value, or the subject of a case.
value:
  6 | «value_part»
  3 | «value_part»«value_part»
value_part:
  5 | «literal»
  6 | «expansion -quoted»
  5 | "«quoted_text +quoted»"
  1 | "$*"
  1 | «glob»

quoted_text:
  6 | «quoted_part»
  3 | «quoted_part»«quoted_part»
  1 | «quoted_part» «quoted_part»
quoted_part:
  10 | «expansion»
  2 | «plain»
  1 | «quoted_escape»
quoted_escape: \$ \\ \a \` * ? ~ x# : \¶ é

expansion:
  8 | ${«name»}
  4 | $«name»«boundary»
  2 | «special»
  2 | ${#«name»}
  5 deep | ${«name»«test_operator»«operand»}
  1 deep !repeat | ${«var»«assign_operator»«assigned»}
  1 | ${«var»«assign_operator»«plain»}
  6 | ${«name»«trim_operator»«pattern»}
  2 | ${«var»:«offset»}
  2 | ${«var»:«offset»:«length»}
  3 | ${«var»«slashes»«search»/«replacement»}
  3 | $((«arithmetic»))
  2 document | $(«x=var»=«literal»; show "$«x»")
  6 deep !document | $( «substituted +sub -loop -quoted»)
  1 deep !quoted !document | «substituted +sub -loop backquoted»
  1 quoted | `echo «plain» $«var»`
  1 f0 !document | $(f0 «literal»)
boundary: . - : , «»"" «»/
special: ${#} ${#} ${?}
test_operator: - :- :- + :+
assign_operator: = :=
trim_operator: # ## % %%
slashes: / //
offset: 0 1 2 5 «»(-1) «»(-2) n%3*n%3 1+1
length: 0 1 2 9 ${#b}

operand:
  4 | «plain»
  2 | «plain» «plain»
  1 |
  5 | «expansion»
  3 | "«quoted_text +quoted»"
  1 | «plain» "«text»"
  1 | «expansion»«expansion»
  2 !quoted | «literal»
  1 !quoted | «glob»
  1 | \}
assigned:
  2 | «plain» «plain»
  2 | ${«name»}
  1 | "${«name»}"
replacement: «plain» «plain» ${«var»} "${«var»}" «» \/ _ "«plain»"
search: a b ab ? a* *b [ab] [!a] . : \/ "a" \* [[:digit:]] "a.b" '*' a?

pattern:
  5 | «pattern_part»
  5 | «pattern_part»«pattern_part»
  2 | *«pattern_part»*
pattern_part:
  6 | *
  3 | ?
  6 | «pattern_letter»
  3 | «bracket»
  2 | "${«name»}"
  1 | ${«pattern_source»}
  1 | «quoted_pattern»
pattern_source: p p n e
pattern_letter: a a b b c . : / 1 x ab ,
bracket: [ab] [!a] [^b] [a-c] [0-9] [!0-9] [[:alpha:]] [[:space:]] [![:digit:]] []a] [a-] [\]b] [a\-c] ["a"b] [*?]
quoted_pattern: \* \? "*" '?' \\ "[" \[ '.' "a*" \a

# Only the outermost operator assigns: the order of side effects inside an expression is unspecified.
arithmetic:
  12 | «sum»
  1 |  «sum» «»
  2 | «int» «assigning» («sum») % 50
  1 | «int»«step»
  1 | «step»«int»
  1 | n = «digit», m + n
assigning: = = += -= ^= |= &=
step: ++ --
sum:
  5 | «term»
  5 | «term» «operator» «term»
  2 | «term» «operator» «term» «operator» «term»
  1 | «term» ? «term» : «term»
  2 | «term» «dividing» «divisor»
term:
  6 | «digit»
  5 | «int»
  2 | $«int»
  1 | «number»
  1 | «unary» «int»
  3 deep | («sum»)
  1 deep | $((«sum»))
  1 deep | $(echo «digit»)
  1 | («digit» «shifting» «small»)
number: 010 0x1F 100 2#101 36#z 4294967296 ${#a} ${#} e ${u:-3}
unary: - + ! ~
operator: + + - - * < <= > >= == != & | ^ && ||
dividing: / %
divisor: 1 2 3 7 -2
shifting: << >> **

document:
  2 | «document_line +quoted +document»
  1 | «document_line +quoted +document»¶«document_line +quoted +document»
document_line:
  5 | «quoted_text»
  2 | →«plain» «quoted_text» '«plain»' "«plain»"
  1 |  «plain»:«plain»  \" $*
)RULES";

}  // namespace simi::difftest
