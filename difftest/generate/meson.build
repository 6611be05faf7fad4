difftest_sources += files(
  'ash_check_rules.cpp',
  'command_rules.cpp',
  'fuzz.cpp',
  'grammar.cpp',
  'posix_check_rules.cpp',
  'posix_command_rules.cpp',
  'posix_word_rules.cpp',
  'probe.cpp',
  'process_rules.cpp',
  'program.cpp',
  'quoting.cpp',
  'torture.cpp',
  'torture_source.cpp',
  'word_rules.cpp',
)
difftest_test_sources += files('generate_test.cpp')
