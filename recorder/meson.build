# The library that reads what the shell's flight recorder writes, and simi-trace.
recorder_dep = declare_dependency(
  link_with: static_library(
    'recorder',
    'command.cpp',
    'coverage.cpp',
    'exports.cpp',
    'files.cpp',
    'page.cpp',
    'profile.cpp',
    'record.cpp',
    'replay.cpp',
    'summary.cpp',
    'text_report.cpp',
    include_directories: root_include,
    dependencies: script_reader_dep,
    kwargs: lightly_optimized,
  ),
  dependencies: script_reader_dep,
)

trace_exe = executable(
  'simi-trace',
  'main.cpp',
  dependencies: [recorder_dep, command_line_dep],
  kwargs: lightly_optimized,
  install: true,
)
install_man('../docs/man/simi-trace.1')

if with_tests and get_option('recorder')
  test('trace', python, args: [files('tests/trace_test.py'), trace_exe, simi_exe], timeout: 600)
endif
