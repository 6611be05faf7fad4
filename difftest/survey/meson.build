difftest_sources += files('check.cpp', 'foreign_syntax.cpp', 'spelling.cpp', 'survey.cpp', 'usage.cpp', 'vocabulary.cpp')
difftest_python_tests += {'difftest-survey-check': files('../tests/survey_check_test.py')}
