# Broken by ash. XCU printf: A numeric conversion that has no operand is given zero.
#: simi-case 1
#: control-defect ash breaks this rule
(set -o posix) 2>/dev/null && set -o posix
printf '%d\n' 2>/dev/null && echo fine
#: expect stdout $'0\nfine\n'
