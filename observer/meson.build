observer_dep = declare_dependency(
  link_with: static_library(
    'observer',
    'child.cpp',
    'command.cpp',
    'evidence.cpp',
    'fd.cpp',
    'keeper.cpp',
    'protocol/frame.cpp',
    'protocol/ledger.cpp',
    'protocol/observed_case.cpp',
    'spawn_plan.cpp',
    'streams.cpp',
    'supervise.cpp',
    dependencies: [liveness_dep, json_dep],
    kwargs: lightly_optimized,
  ),
  dependencies: [liveness_dep, json_dep],
)

observer_exe = executable(
  'simi-observer',
  'campaign/actor.cpp',
  'campaign/campaign.cpp',
  'campaign/cases.cpp',
  'main.cpp',
  'run_command.cpp',
  dependencies: [observer_dep, command_line_dep],
  kwargs: lightly_optimized,
  install: true,
)

if with_tests
  test(
    'observer',
    executable(
      'observer_test',
      'protocol/protocol_test.cpp',
      'supervise_test.cpp',
      dependencies: [observer_dep, doctest_main_dep],
      kwargs: unoptimized,
    ),
    timeout: 300,
  )
  test('observer-program', python, args: [files('tests/program_test.py'), observer_exe], timeout: 300)
  test(
    'observer-mutation',
    python,
    args: [files('tests/mutation_test.py'), meson.project_build_root()],
    depends: observer_exe,
    suite: 'release-only',
    timeout: 900,
  )
endif

liveness_rules_dep = declare_dependency(
  link_with: static_library(
    'liveness_rules',
    liveness_rule_sources,
    dependencies: script_reader_dep,
    kwargs: lightly_optimized,
  ),
  dependencies: [script_reader_dep, observer_dep],
)
liveness_check_exe = executable(
  'liveness-check',
  liveness_check_sources,
  dependencies: [liveness_rules_dep, command_line_dep],
  kwargs: lightly_optimized,
  install: true,
)

if with_tests
  test(
    'liveness',
    executable(
      'liveness_test', liveness_test_sources, dependencies: [liveness_rules_dep, doctest_main_dep], kwargs: unoptimized,
    ),
    timeout: 300,
  )
  test('liveness-program', python, args: [liveness_program_test, liveness_check_exe], timeout: 300)
endif
