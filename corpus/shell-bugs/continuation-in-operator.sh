# Broken by ksh93. XCU 2.2.1: A backslash and newline are removed before the input is split into tokens.
#: simi-case 1
true &\
& echo a
#: expect stdout $'a\n'
