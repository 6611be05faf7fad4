difftest_sources += files('survey.cpp', 'usage.cpp', 'vocabulary.cpp')
