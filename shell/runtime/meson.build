# How the boot binary is built: clang, libc++'s headers and musl, with this folder in place of a C++ library.
assert(cpp.get_id() == 'clang', 'static_musl needs clang: set CXX=clang++')

fs = import('fs')
machine = get_option('static_musl')
# A machine file can name a folder where musl-dev is unpacked, as packaging/check-aarch64 does.
musl_root = meson.get_external_property('musl_root', '/')
musl_include = musl_root / 'usr/include' / machine + '-linux-musl'
musl_lib = musl_root / 'usr/lib' / machine + '-linux-musl'
assert(fs.exists(musl_lib / 'libc.a'), 'static_musl needs the musl-dev package for ' + machine)

target = ['--target=' + machine + '-linux-gnu']
resource_dir = run_command(cpp.cmd_array(), '-print-resource-dir', check: true).stdout().strip()
libgcc = run_command(cpp.cmd_array(), target, '-print-libgcc-file-name', check: true).stdout().strip()

shell_args += target + [
  '-flto', '-fno-pic', '-fno-pie', '-fno-asynchronous-unwind-tables', '-fno-unwind-tables',
  '-fno-threadsafe-statics', '-fno-stack-protector', '-ffunction-sections', '-fdata-sections',
  '-DNDEBUG', '-D_LIBCPP_HAS_MUSL_LIBC', '-D_LIBCPP_VERBOSE_ABORT(...)=__builtin_trap()',
  '-nostdinc',
  '-isystem', '/usr/include/c++/v1', '-isystem', musl_include, '-isystem', resource_dir / 'include',
]
shell_link_args = target + [
  '-flto', '-fuse-ld=lld', '-static', '-nostdlib', '-s',
  '-Wl,--gc-sections,--icf=all,--build-id=none,-O2,-z,norelro,--no-eh-frame-hdr',
  # Start-up time is mostly page faults, and this layout needs the fewest. aarch64 would pad to 64 KiB pages.
  '-Wl,--no-rosegment' + (machine == 'x86_64' ? ',-z,separate-loadable-segments' : ''),
  '-Wl,--no-warn-symbol-ordering,--symbol-ordering-file=' + meson.current_source_dir() / 'startup.order',
  musl_lib / 'crt1.o', musl_lib / 'libc.a', libgcc,
]
# The allocator comes last, so that its first chunk does not push other data onto further pages.
hot_sources += files('byte_search.cpp', 'allocator.cpp')
shell_link_depends = files('startup.order')
cold_sources += files('runtime.cpp', 'signal_action.cpp')
