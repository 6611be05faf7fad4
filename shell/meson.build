# One folder for each layer. A layer includes only those before it.
shell_args = ['-fno-exceptions', '-fno-rtti', '-fsized-deallocation']

base_sources = files(
  'base/arena.cpp', 'base/buffer.cpp', 'base/escape.cpp', 'base/result.cpp', 'base/stack.cpp',
  'base/symbol.cpp', 'base/text.cpp', 'base/utf8.cpp',
)
syntax_sources = files(
  'syntax/compound_syntax.cpp', 'syntax/dollar_syntax.cpp', 'syntax/input.cpp', 'syntax/lexer.cpp',
  'syntax/parser.cpp', 'syntax/script.cpp', 'syntax/walk.cpp', 'syntax/word_reader.cpp',
)
syntax_dep = declare_dependency(
  link_with: static_library('syntax', base_sources, syntax_sources, include_directories: root_include),
  include_directories: root_include,
)
