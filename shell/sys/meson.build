hot_sources += files('record_reader.cpp')
cold_sources += files(
  'appending.cpp', 'controlling_terminal.cpp', 'fd.cpp', 'files.cpp', 'input_modes.cpp', 'private_fd.cpp', 'process.cpp',
  'process_paths.cpp', 'readable_text.cpp', 'record_locks.cpp', 'resources.cpp', 'signal_names.cpp', 'signals.cpp',
)
