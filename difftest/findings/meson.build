findings_dep = declare_dependency(
  link_with: static_library(
    'findings', 'case_text.cpp', 'grouping.cpp', 'hunt.cpp', 'isolate.cpp', 'write_up.cpp', dependencies: shrink_dep,
  ),
  dependencies: shrink_dep,
)
difftest_deps += [findings_dep]

if with_tests
  test('grouping', executable('grouping_test', 'grouping_test.cpp', dependencies: [findings_dep, doctest_main_dep]))
endif
difftest_python_tests += {'difftest-findings': files('../tests/findings_test.py')}
