uninstrumented = ['b_sanitize=none']
fault_launcher = executable('launcher', 'launcher.cpp', override_options: uninstrumented)
failing_malloc = shared_module(
  'failing_malloc', 'failing_malloc.cpp', dependencies: dependency('dl'), override_options: uninstrumented,
)

fault_tools = ['--launcher', fault_launcher, '--failing-malloc', failing_malloc]
test(
  'faults', python,
  args: ['-B', files('run_faults.py'), fault_tools, '--host-shell', simi_exe, '--sample', '1500'],
  suite: on_static, timeout: 900,
)
test(
  'fault-judge', python,
  args: ['-B', files('judging_test.py')], env: {'SIMI': simi_exe.full_path()}, depends: simi_exe, suite: 'release-only',
)
