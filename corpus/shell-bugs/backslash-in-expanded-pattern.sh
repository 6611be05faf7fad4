# Broken by mksh, ksh93. XCU 2.14.1: A backslash from an unquoted expansion escapes the next character of a pattern.
#: simi-case 1
p='\a'; case a in $p) echo match; esac
#: expect stdout $'match\n'
