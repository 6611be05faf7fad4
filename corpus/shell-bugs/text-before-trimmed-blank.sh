# Broken by mksh. XCU 2.6.5: Field splitting keeps the text that did not come from an expansion.
#: simi-case 1
v=' '; echo a${v#x}
#: expect stdout $'a\n'
