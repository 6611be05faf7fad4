observer_dep = declare_dependency(
  link_with: static_library(
    'observer',
    'child.cpp',
    'command.cpp',
    'fd.cpp',
    'keeper.cpp',
    'spawn_plan.cpp',
    'streams.cpp',
    'supervise.cpp',
    dependencies: liveness_dep,
  ),
  dependencies: liveness_dep,
)

if with_tests
  test(
    'observer',
    executable('observer_test', 'supervise_test.cpp', dependencies: [observer_dep, doctest_main_dep]),
    timeout: 300,
  )
endif
