# The tests sit beside the code. One program holds them all, because linking costs more than running them.
unit_test_sources = files(
  '../base/arena_test.cpp', '../base/buffer_test.cpp', '../base/escape_test.cpp', '../base/result_test.cpp',
  '../base/symbol_test.cpp', '../base/list_test.cpp', '../base/text_test.cpp', '../base/utf8_test.cpp',
  '../sys/private_fd_test.cpp', '../sys/record_reader_test.cpp', '../sys/signals_test.cpp',
  '../pattern/pattern_test.cpp',
  '../regex/matches_test.cpp',
  '../arith/evaluate_test.cpp', '../arith/expression_test.cpp',
  '../syntax/lexer_test.cpp', '../syntax/parser_test.cpp', '../syntax/walk_test.cpp',
  '../syntax/word_reader_test.cpp', 'tree_shape.cpp',
  '../builtins/number_format_test.cpp',
  '../state/parameters_test.cpp', '../state/variables_test.cpp',
  '../expand/expander_test.cpp', '../expand/field_splitting_test.cpp',
)
if get_option('utilities')
  unit_test_sources += files('../utilities/regex_test.cpp')
endif
test(
  'shell-units',
  # Tests derive from classes of the shell, which has no type information.
  executable(
    'shell_units', unit_test_sources,
    cpp_args: '-fno-rtti', dependencies: [shell_dep, doctest_main_dep],
    kwargs: lightly_optimized,
  ),
  timeout: 600,
)
test('quoting', python, args: [files('../tests/quoting_test.py'), simi_exe], timeout: 600)
