install_man('../docs/man/simi.1')
if with_tests
  test('buildroot', python, args: files('buildroot_test.py'), suite: 'release-only', timeout: 600)
endif
if not with_lab
  subdir_done()
endif

install_man(
  '../docs/man/liveness-check.1', '../docs/man/simi-difftest.1', '../docs/man/simi-initramfs.1',
  '../docs/man/simi-observer.1',
)
install_data('initramfs-hook', install_dir: get_option('datadir') / 'simi', install_mode: 'rwxr-xr-x')
install_subdir('dracut-module', install_dir: get_option('datadir') / 'simi')

initramfs_exe = executable(
  'simi-initramfs',
  'initramfs/applets.cpp',
  'initramfs/archive_tree.cpp',
  'initramfs/compressors.cpp',
  'initramfs/image.cpp',
  'initramfs/main.cpp',
  'initramfs/newc.cpp',
  'initramfs/obstacles.cpp',
  'initramfs/swap.cpp',
  'initramfs/writers.cpp',
  dependencies: [
    script_reader_dep, observer_dep, command_line_dep,
    dependency('libarchive'), dependency('liblz4'), dependency('liblzma'), dependency('libzstd'), dependency('zlib'),
    cpp.find_library('bz2'),
  ],
  kwargs: lightly_optimized,
  install: true,
)

if with_tests
  test('initramfs', python, args: [files('tests/initramfs_test.py'), initramfs_exe], timeout: 600)
  test('swap', python, args: [files('tests/swap_test.py'), initramfs_exe], timeout: 600)
  test(
    'script-choice',
    python,
    args: [files('tests/script_choice_test.py'), initramfs_exe, difftest_exe, liveness_check_exe],
    timeout: 600,
  )
  # Here, because the lab has simi-initramfs unpack its images.
  test(
    'difftest-images',
    python,
    args: files('../difftest/tests/images_test.py'),
    env: difftest_env,
    depends: [difftest_programs, initramfs_exe],
    suite: 'release-only',
    timeout: 900,
  )
  test(
    'manual-pages',
    python,
    args: [
      files('tests/manual_test.py'), meson.project_source_root() / 'docs/man',
      simi_exe, initramfs_exe, observer_exe, difftest_exe, liveness_check_exe, trace_exe,
    ],
    suite: 'release-only',
    timeout: 120,
  )
endif
