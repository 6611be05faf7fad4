# The library that finds scripts and reads their commands.
script_reader_dep = declare_dependency(
  link_with: static_library(
    'script_reader',
    'dot_commands.cpp',
    'file_tree.cpp',
    'findings.cpp',
    'first_line.cpp',
    'foreign_syntax.cpp',
    'invocation.cpp',
    'printable.cpp',
    'programs.cpp',
    'search.cpp',
    'shell_tests.cpp',
    'text.cpp',
    'usage.cpp',
    'vocabulary.cpp',
    include_directories: root_include,
    dependencies: [syntax_dep, fmt_dep, json_dep, re2_dep],
    kwargs: lightly_optimized,
  ),
  dependencies: [syntax_dep, fmt_dep, re2_dep],
)
