test(
  'interactive-units',
  executable('interactive_tests', interactive_tests, dependencies: [shell_dep, doctest_main_dep], kwargs: unoptimized),
  timeout: 300,
)
test(
  'interactive-terminal', python,
  args: ['-B', '-m', 'unittest', 'discover', '-s', meson.current_source_dir()],
  env: {'SIMI': simi_exe.full_path()}, depends: simi_exe, timeout: 900,
)
