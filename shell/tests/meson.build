test('scripts', python, args: [files('run_scripts.py'), simi_exe], timeout: 1800)
subdir('autotools')
