# Broken by mksh, ksh93, bash. XCU 2.8.1, unset: An error of a special built-in ends the shell, and a read-only variable cannot be unset.
#: simi-case 1
(readonly v=1; unset v; echo on) 2>/dev/null || echo ended
#: expect stdout $'ended\n'
