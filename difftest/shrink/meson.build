difftest_sources += files(
  'cuts.cpp',
  'divergence.cpp',
  'reduce.cpp',
  'removals.cpp',
  'replacements.cpp',
  'shrink.cpp',
  'snapshots.cpp',
  'spellings.cpp',
  'symptom.cpp',
  'traits.cpp',
  'user_command.cpp',
)
difftest_test_sources += files('reduce_test.cpp')
difftest_python_tests += {'difftest-exploring': files('../tests/exploring_test.py')}
