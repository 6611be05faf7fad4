# Broken by bash. XCU 2.6.3: Any correct program can stand in $( ).
#: simi-case 1
echo $({ cat <<END
a
END
}; echo b)
#: expect stdout $'a b\n'
