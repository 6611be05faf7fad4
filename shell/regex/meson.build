# Regular expressions, for `[[ =~ ]]` and the utilities.
regex_sources = files('automaton.cpp', 'backtracking.cpp', 'chain.cpp', 'matches.cpp', 'parts.cpp', 'reader.cpp')
cold_sources += regex_sources
