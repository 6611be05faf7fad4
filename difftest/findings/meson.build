difftest_sources += files('case_text.cpp', 'grouping.cpp', 'hunt.cpp', 'isolate.cpp', 'write_up.cpp')
difftest_test_sources += files('grouping_test.cpp')
difftest_python_tests += {'difftest-findings': files('../tests/findings_test.py')}
