shrink_dep = declare_dependency(
  link_with: static_library(
    'shrink',
    'cuts.cpp',
    'divergence.cpp',
    'reduce.cpp',
    'removals.cpp',
    'replacements.cpp',
    'snapshots.cpp',
    'spellings.cpp',
    'symptom.cpp',
    'traits.cpp',
    'user_command.cpp',
    dependencies: [difftest_dep, syntax_dep],
  ),
  dependencies: [difftest_dep, syntax_dep],
)
difftest_sources += files('shrink.cpp')
difftest_deps += [shrink_dep]

if with_tests
  test(
    'reduce',
    executable('reduce_test', 'reduce_test.cpp', dependencies: [shrink_dep, doctest_main_dep]),
    timeout: 300,
  )
endif
difftest_python_tests += {'difftest-exploring': files('../tests/exploring_test.py')}
