utility_engine_sources = files('expr_evaluator.cpp', 'regex.cpp', 'sed_machine.cpp', 'sed_parser.cpp')
utilities_sources = files('none.cpp')
if get_option('utilities')
  utilities_sources = utility_engine_sources + files(
    '../sys/file_work.cpp', '../sys/peeking.cpp', '../sys/program_file.cpp',
    '../exec/stand_in.cpp', '../exec/surroundings.cpp', '../exec/utility_gateway.cpp',
    'entries.cpp', 'options.cpp', 'programs.cpp', 'run.cpp', 'shortcuts.cpp',
    'basename.cpp', 'cat.cpp', 'chmod.cpp', 'cmp.cpp', 'cut.cpp', 'dirname.cpp', 'expr.cpp', 'grep.cpp', 'head.cpp',
    'hostname.cpp', 'ln.cpp', 'mkdir.cpp', 'mv.cpp', 'readlink.cpp', 'rm.cpp', 'rmdir.cpp', 'sed.cpp', 'touch.cpp',
    'tr.cpp', 'uname.cpp', 'wc.cpp',
  )
endif
