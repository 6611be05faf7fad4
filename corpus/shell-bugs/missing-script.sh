# Broken by dash, ash. XCU sh, EXIT STATUS: A script that is not found gives status 127.
#: simi-case 1
#: control-defect ash breaks this rule
sh missing 2>/dev/null; echo $?
#: expect stdout $'127\n'
