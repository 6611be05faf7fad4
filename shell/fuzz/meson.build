fuzz_targets = ['parser', 'pattern', 'arith', 'regex']
if get_option('utilities')
  fuzz_targets += ['sed', 'expr']
endif

# simi-trace's reader, which needs no library and is no part of the shell.
record_sources = files('../../recorder/profile.cpp', '../../recorder/record.cpp', '../../recorder/replay.cpp')

if get_option('fuzzers')
  # libFuzzer steers by the coverage of the code under test, so that code is compiled once more for it.
  fuzz_args = shell_args + ['-fsanitize=fuzzer', '-fno-sanitize-recover=all']
  fuzzed_code = static_library(
    'fuzzed', hot_syntax_sources, cold_syntax_sources, '../syntax/script.cpp', '../syntax/walk.cpp',
    '../pattern/bracket.cpp', '../pattern/pattern.cpp', '../arith/compile.cpp', '../arith/evaluate.cpp',
    regex_sources, utility_engine_sources,
    cpp_args: fuzz_args, include_directories: root_include,
  )
  foreach name : fuzz_targets
    executable(
      name + '_fuzzer', name + '_fuzzer.cpp',
      cpp_args: fuzz_args, link_args: '-fsanitize=fuzzer', link_with: fuzzed_code, include_directories: root_include,
    )
  endforeach
  executable(
    'record_fuzzer', 'record_fuzzer.cpp', record_sources,
    cpp_args: ['-fsanitize=fuzzer', '-fno-sanitize-recover=all'], link_args: '-fsanitize=fuzzer',
    include_directories: root_include,
  )
elif with_tests
  # inputs/ holds seeds, and every input that has shown a fault.
  replay_main = static_library('replay_main', 'replay.cpp', include_directories: root_include)
  foreach name : fuzz_targets
    replay = executable(name + '_replay', name + '_fuzzer.cpp', link_with: replay_main, dependencies: shell_dep)
    test('fuzz-inputs-' + name, replay, args: meson.current_source_dir() / 'inputs' / name, timeout: 300)
  endforeach
  replay = executable(
    'record_replay', 'record_fuzzer.cpp', record_sources,
    link_with: replay_main, include_directories: root_include, kwargs: unoptimized,
  )
  test('fuzz-inputs-record', replay, args: meson.current_source_dir() / 'inputs/record')
endif
