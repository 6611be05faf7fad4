# Broken by dash, ash, mksh. XCU 2.5.2, 2.6.5: Each parameter of an unquoted $@ is split, and a leading separator delimits an empty field.
#: simi-case 1
#: control-defect ash breaks this rule
IFS=:; set -- :a :b; printf '<%s>' $@
#: expect stdout $'<><a><><b>'
