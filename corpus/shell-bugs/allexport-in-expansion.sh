# Broken by yash, mksh. XCU set -a: With -a, an assignment made by an expansion exports the variable.
#: simi-case 1
set -a; : ${v=a}; sh -c 'echo "${v-unset}"'
#: expect stdout $'a\n'
