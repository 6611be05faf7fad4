command_line_dep = declare_dependency(
  link_with: static_library(
    'command_line',
    'command_line.cpp',
    include_directories: root_include,
    dependencies: [fmt_dep, dependency('CLI11', version: '>=2.1.2', include_type: 'system')],
    # It runs once in a program, and optimising CLI11 takes most of the time that it needs to compile.
    kwargs: unoptimized,
  ),
  include_directories: root_include,
)

if with_tests
  test(
    'command-line',
    executable(
      'command_line_test', 'command_line_test.cpp',
      dependencies: [command_line_dep, doctest_main_dep], kwargs: unoptimized,
    ),
  )
endif
