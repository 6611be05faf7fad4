fuzz_targets = ['parser', 'pattern', 'arith', 'regex']
if get_option('utilities')
  fuzz_targets += ['sed', 'expr']
endif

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
elif with_tests
  # inputs/ holds seeds, and every input that has shown a fault.
  replay_main = static_library('replay_main', 'replay.cpp', include_directories: root_include)
  foreach name : fuzz_targets
    replay = executable(name + '_replay', name + '_fuzzer.cpp', link_with: replay_main, dependencies: shell_dep)
    test('fuzz-inputs-' + name, replay, args: meson.current_source_dir() / 'inputs' / name, timeout: 300)
  endforeach
endif
