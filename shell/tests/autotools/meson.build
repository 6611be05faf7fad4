test('autotools', python, args: [files('autotools_test.py'), simi_exe], timeout: 900)
