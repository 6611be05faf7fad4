# Broken by ash. XCU 2.6.4: Arithmetic is C's, where ||, && and ?: do not evaluate the operand that they skip.
#: simi-case 1
#: control-defect ash breaks this rule
v=0; echo $((1 || (v = 5))) $((0 ? (v = 7) : v))
#: expect stdout $'1 0\n'
