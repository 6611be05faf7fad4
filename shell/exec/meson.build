hot_sources += files(
  'command.cpp', 'function_call.cpp', 'gateway_streams.cpp', 'output.cpp', 'recorder.cpp', 'script_source.cpp',
  'simple_command.cpp',
)
cold_sources += files(
  'builtin.cpp', 'channel.cpp', 'command_search.cpp', 'deferred_redirections.cpp', 'external_command.cpp',
  'frame.cpp', 'gateway.cpp', 'gateway_files.cpp', 'job.cpp', 'job_table.cpp', 'own_process.cpp', 'pipeline.cpp',
  'record_writer.cpp', 'redirection.cpp', 'shell.cpp', 'source_runner.cpp', 'subshell.cpp', 'substitution.cpp',
  'trace.cpp', 'traps.cpp',
)
