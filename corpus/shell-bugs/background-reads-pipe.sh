# Broken by ksh93, bash. XCU 2.9.3.1: Without job control, a background command reads /dev/null unless it is redirected.
#: simi-case 1
echo taken | { cat & wait; }; echo end
#: expect stdout $'end\n'
