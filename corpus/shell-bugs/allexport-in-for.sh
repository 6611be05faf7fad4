# Broken by yash, mksh. XCU set -a: With -a, every form of assignment exports the variable.
#: simi-case 1
set -a; for v in a; do sh -c 'echo "${v-unset}"'; done
#: expect stdout $'a\n'
