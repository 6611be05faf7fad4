# The suite `static` runs the static binary, which ./dev names in SIMI_STATIC.
on_static = ['release-only', 'static']

test('scripts', python, args: [files('run_scripts.py'), simi_exe], timeout: 1800)
test('scripts-static', python, args: [files('run_scripts.py'), '--native'], suite: on_static, timeout: 1800)
test('bare-root', python, args: files('bare_root_test.py'), suite: on_static, timeout: 600)
subdir('autotools')
test('binary', python, args: [files('binary_test.py'), simi_exe], suite: on_static, timeout: 600)
test('emulated', python, args: [files('emulated_test.py'), simi_exe], suite: on_static, timeout: 600)
subdir('faults')
test('shortcut-counts', python, args: files('shortcut_counts_test.py'), suite: on_static, timeout: 600)
test(
  'layers', python,
  args: [files('layers_test.py'), meson.project_build_root() / 'shell'], depends: simi_exe, suite: 'release-only',
  timeout: 600,
)
foreach peer : ['gnu', 'busybox']
  test(
    'utilities-' + peer, python,
    args: ['-B', files('utilities/run_utilities.py'), '--against', peer, '--count', '1500'],
    suite: on_static, timeout: 900,
  )
endforeach
test('known-programs', python, args: ['-B', files('known_programs_test.py')], suite: on_static, timeout: 600)
if get_option('recorder')
  test('recording', python, args: ['-B', files('recorder_test.py'), simi_exe], suite: 'release-only', timeout: 600)
endif
test('bench', python, args: ['-B', files('../bench/bench_test.py')], suite: 'release-only')
