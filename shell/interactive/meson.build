interactive_sources = files('characters.cpp', 'prompt.cpp', 'prompting_source.cpp', 'session.cpp', '../sys/account.cpp')
if get_option('interactive')
  interactive_sources += files(
    'command_log.cpp', 'completion.cpp', 'editing_source.cpp', 'history.cpp', 'history_builtins.cpp',
    'history_file.cpp', 'history_keys.cpp', 'keyboard.cpp', 'line_editor.cpp', 'screen.cpp', 'typed_word.cpp',
    'vi_keys.cpp', 'vi_motions.cpp', '../sys/terminal.cpp',
  )
else
  interactive_sources += files('none.cpp')
endif
interactive_tests = files('completion_test.cpp', 'history_test.cpp', 'line_editor_test.cpp')
