# Broken by ksh93, bash. XCU 2.5.2: Where fields are not split, $* is joined by the first character of IFS.
#: simi-case 1
IFS=:; set -- a b; cat <<END
$*
END
#: expect stdout $'a:b\n'
