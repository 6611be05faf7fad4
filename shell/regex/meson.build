# Regular expressions, for `[[ =~ ]]` and the utilities.
