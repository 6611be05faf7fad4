# Broken by ksh93. XCU 2.8.1: A syntax error ends a shell that is not interactive.
#: simi-case 1
(eval if; echo on) 2>/dev/null || echo ended
#: expect stdout $'ended\n'
