# Keyword arguments for targets. The lab spends its time in the kernel and in other programs, and a test runs once,
# so optimising them costs far more time than it saves.
# Their sources are compiled in batches, which share the work on headers and templates. So no two files of one
# target may give the same name to different things, even in an unnamed namespace.
batched = ['unity=on', 'unity_size=12']
is_optimized = get_option('optimization') not in ['0', 'plain']
lightly_optimized = {'override_options': batched + (is_optimized ? ['optimization=g'] : [])}
unoptimized = {'override_options': batched + ['optimization=0']}

leak_check_dep = declare_dependency()
if get_option('b_sanitize').contains('address')
  # The tests start the shell thousands of times, so it is spared the loading of libraries and the relocations.
  quick_start = []
  if cpp.get_id() == 'gcc'
    quick_start = ['-no-pie', '-static-libasan', '-static-libubsan', '-static-libstdc++', '-static-libgcc']
  endif
  leak_check_dep = declare_dependency(sources: files('leak_check.cpp'), link_args: ['-Wl,--wrap=_exit', quick_start])
endif

if with_tests
  python = find_program('python3')
  doctest_dep = dependency('doctest', include_type: 'system')
  doctest_main_dep = declare_dependency(
    link_with: static_library('doctest_main', 'doctest_main.cpp', dependencies: doctest_dep, kwargs: unoptimized),
    dependencies: doctest_dep,
  )
  test('leak-check', executable('leak_check_test', 'leak_check_test.cpp', dependencies: [leak_check_dep, doctest_main_dep]))
  test('tools', python, args: ['-B', files('tools_test.py')], suite: 'release-only', timeout: 300)
endif
