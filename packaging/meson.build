install_data(
  'initramfs-hook', 'parse-scripts',
  install_dir: get_option('datadir') / 'simi',
  install_mode: 'rwxr-xr-x',
)
install_subdir('dracut-module', install_dir: get_option('datadir') / 'simi')

initramfs_exe = custom_target(
  output: 'simi-initramfs',
  command: [
    find_program('python3'), '-m', 'zipapp', meson.current_source_dir() / 'initramfs',
    '--main', 'simi_initramfs:main', '--python', '/usr/bin/env python3', '--output', '@OUTPUT@',
  ],
  depend_files: files(
    'initramfs/busybox.py',
    'initramfs/compressors.py',
    'initramfs/elf.py',
    'initramfs/image.py',
    'initramfs/newc.py',
    'initramfs/refusal.py',
    'initramfs/root_tree.py',
    'initramfs/shell_scripts.py',
    'initramfs/simi_initramfs.py',
    'initramfs/sources.py',
    'initramfs/swap.py',
    'initramfs/writers.py',
  ),
  build_by_default: true,
  install: true,
  install_dir: get_option('bindir'),
)

install_man('../docs/man/simi.1', '../docs/man/simi-initramfs.1')
if with_lab
  install_man('../docs/man/liveness-check.1', '../docs/man/simi-difftest.1', '../docs/man/simi-observer.1')
endif

if with_tests
  test(
    'initramfs',
    python,
    args: [files('tests/initramfs_test.py'), initramfs_exe, simi_exe],
    suite: 'release-only',
    timeout: 600,
  )
endif
if with_tests and with_lab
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
      simi_exe, initramfs_exe, observer_exe, difftest_exe, liveness_check_exe,
    ],
    suite: 'release-only',
    timeout: 120,
  )
endif
