test('scripts', python, args: [files('run_scripts.py'), simi_exe], timeout: 1800)
test('scripts-static', python, args: [files('run_scripts.py'), '--native'], suite: 'release-only', timeout: 1800)
test('bare-root', python, args: files('bare_root_test.py'), suite: 'release-only', timeout: 600)
subdir('autotools')
