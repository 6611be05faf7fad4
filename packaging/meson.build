install_data('initramfs-hook', install_dir: get_option('datadir') / 'simi', install_mode: 'rwxr-xr-x')

initramfs_exe = custom_target(
  output: 'simi-initramfs',
  command: [
    find_program('python3'), '-m', 'zipapp', meson.current_source_dir() / 'initramfs',
    '--main', 'simi_initramfs:main', '--python', '/usr/bin/env python3', '--output', '@OUTPUT@',
  ],
  depend_files: files(
    'initramfs/compressors.py',
    'initramfs/elf.py',
    'initramfs/image.py',
    'initramfs/newc.py',
    'initramfs/refusal.py',
    'initramfs/root_tree.py',
    'initramfs/shell_scripts.py',
    'initramfs/simi_initramfs.py',
  ),
  build_by_default: true,
  install: true,
  install_dir: get_option('bindir'),
)
