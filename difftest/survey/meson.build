difftest_sources += files(
  'calls.cpp', 'census.cpp', 'command_signs.cpp', 'finding.cpp', 'flow_signs.cpp', 'script_facts.cpp', 'survey.cpp',
  'swap_check.cpp',
)
differences_header = custom_target(
  input: ['differences.py', 'differences.toml'],
  output: 'differences.h',
  command: [find_program('python3'), '@INPUT0@', 'header', '@OUTPUT@'],
)
difftest_python_tests += {
  'difftest-survey-check': files('../tests/survey_check_test.py'),
  'difftest-survey-swap': files('../tests/survey_swap_test.py'),
  'differences': files('../tests/survey_differences_test.py'),
}
