# Regular expressions, for `[[ =~ ]]` and the utilities.
utility_regex_sources = files(
  '../utilities/regex.cpp', '../utilities/regex_automaton.cpp', '../utilities/regex_chain.cpp',
  '../utilities/regex_parts.cpp', '../utilities/regex_syntax.cpp',
)
