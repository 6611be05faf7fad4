interactive_sources = files(
  'characters.cpp', 'command_log.cpp', 'completion.cpp', 'history.cpp', 'history_builtins.cpp',
  'history_file.cpp', 'history_keys.cpp', 'keyboard.cpp', 'line_editor.cpp', 'prompt.cpp', 'prompting_source.cpp',
  'screen.cpp', 'session.cpp', 'typed_word.cpp', 'vi_keys.cpp', 'vi_motions.cpp',
  '../sys/terminal.cpp', '../sys/user.cpp',
)
interactive_tests = files('completion_test.cpp', 'history_test.cpp', 'line_editor_test.cpp')
