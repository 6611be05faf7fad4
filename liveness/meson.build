liveness_dep = declare_dependency(
  link_with: static_library(
    'liveness',
    'cancel.cpp',
    'probe.cpp',
    'wait.cpp',
    include_directories: root_include,
    dependencies: [fmt_dep, threads_dep],
    kwargs: lightly_optimized,
  ),
  include_directories: root_include,
  dependencies: [fmt_dep, threads_dep],
)

# These run processes through the observer, which in turn waits through the library above. So their targets
# are declared after the observer's, in its meson.build.
liveness_rule_sources = files(
  'check/client_rules.cpp',
  'check/loop_flow.cpp',
  'check/poll_rule.cpp',
  'check/scan.cpp',
  'check/spawn_rule.cpp',
)
liveness_check_sources = files('check/baseline.cpp', 'check/files.cpp', 'check/main.cpp')
liveness_test_sources = files('check/scan_test.cpp', 'wait_test.cpp')
liveness_program_test = files('tests/program_test.py')
