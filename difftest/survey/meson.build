difftest_sources += files('survey.cpp', 'usage.cpp', 'vocabulary.cpp')
difftest_deps += [syntax_dep]
