generate_dep = declare_dependency(
  link_with: static_library(
    'generate',
    'ash_check_rules.cpp',
    'command_rules.cpp',
    'grammar.cpp',
    'posix_check_rules.cpp',
    'posix_command_rules.cpp',
    'posix_word_rules.cpp',
    'process_rules.cpp',
    'program.cpp',
    'quoting.cpp',
    'torture.cpp',
    'word_rules.cpp',
    include_directories: root_include,
    dependencies: fmt_dep,
  ),
)
difftest_sources += files('fuzz.cpp', 'probe.cpp', 'torture_source.cpp')
difftest_deps += [generate_dep]

if with_tests
  test(
    'generate',
    executable('generate_test', 'generate_test.cpp', dependencies: [generate_dep, syntax_dep, doctest_main_dep]),
    timeout: 300,
  )
endif
