# One folder for each layer. A layer includes only those before it.
# When the shell is built alone, hot files are compiled with some regard for speed, and cold ones for size only.
hot_syntax_sources = files(
  'base/arena.cpp', 'base/buffer.cpp', 'base/symbol.cpp', 'base/text.cpp',
  'syntax/dollar_syntax.cpp', 'syntax/input.cpp', 'syntax/lexer.cpp', 'syntax/parser.cpp',
  'syntax/part_pool.cpp', 'syntax/word_reader.cpp',
)
cold_syntax_sources = files(
  'base/escape.cpp', 'base/result.cpp', 'base/utf8.cpp', 'sys/stack.cpp',
  'syntax/alias_substitution.cpp', 'syntax/compound_syntax.cpp', 'syntax/conditional_syntax.cpp',
  'syntax/here_delimiter.cpp',
)

hot_sources = files(
  'pattern/pattern.cpp',
  'arith/evaluate.cpp',
  'state/parameters.cpp', 'state/separators.cpp', 'state/variables.cpp',
  'expand/arithmetic_expansion.cpp', 'expand/expander.cpp', 'expand/field_splitting.cpp',
  'expand/parameter_expansion.cpp',
  'builtins/command_line.cpp', 'builtins/number_format.cpp', 'builtins/print.cpp',
  'builtins/read.cpp', 'builtins/test.cpp',
)
cold_sources = files(
  'base/file_mode.cpp',
  'pattern/bracket.cpp',
  'arith/compile.cpp',
  'state/commands.cpp', 'state/options.cpp', 'state/shell_state.cpp',
  'expand/pathname_expansion.cpp',
  'builtins/alias.cpp', 'builtins/cd.cpp', 'builtins/control.cpp', 'builtins/declare.cpp',
  'builtins/getopts.cpp', 'builtins/jobs.cpp', 'builtins/lookup.cpp', 'builtins/resources.cpp',
  'builtins/set.cpp', 'builtins/test_primaries.cpp', 'builtins/trap.cpp',
  'main/builtin_table.cpp',
)
subdir('sys')
subdir('regex')
subdir('exec')
subdir('interactive')
subdir('utilities')
cold_sources += interactive_sources + utilities_sources

shell_args = ['-fno-exceptions', '-fno-rtti', '-fsized-deallocation']

if is_alone
  subdir('runtime')
  # With a source of its own. Given only objects and a link_language, Meson would add the shared C++ library.
  simi_exe = executable(
    'simi', 'main/main.cpp',
    cpp_args: shell_args + cold_args, include_directories: root_include, override_options: shell_options,
    objects: objects, link_args: shell_link_args, link_depends: shell_link_depends, install: true,
  )
  subdir_done()
endif

# The parser alone, for the lab's tools. Their exceptions may pass through it. The shell's objects, which it
# calls, have no type information for UBSan to check.
syntax_dep = declare_dependency(
  link_with: static_library(
    'syntax', hot_syntax_sources, cold_syntax_sources, 'syntax/script.cpp', 'syntax/walk.cpp',
    cpp_args: ['-fsized-deallocation', '-fno-sanitize=vptr'], cpp_pch: 'runtime/pch/common.h',
    include_directories: root_include,
  ),
  compile_args: '-fsized-deallocation',
  include_directories: root_include,
)
shell_dep = declare_dependency(
  link_with: static_library(
    'shell', hot_sources, cold_sources,
    cpp_args: shell_args, cpp_pch: 'runtime/pch/common.h', dependencies: syntax_dep,
  ),
  dependencies: syntax_dep,
)
simi_exe = executable(
  'simi', 'main/main.cpp', cpp_args: shell_args, dependencies: [shell_dep, leak_check_dep], install: true,
)

if with_tests
  subdir('tests')
  if get_option('interactive')
    subdir('interactive/tests')
  endif
  subdir('unit_tests')
endif
subdir('fuzz')
