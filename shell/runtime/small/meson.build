# The small static binary: clang, libc++'s headers and musl, with this folder in place of a C++ library.
assert(cpp.get_id() == 'clang', 'static_musl needs clang: set CXX=clang++')

machine = get_option('static_musl')
# The target and further flags for clang, and the name of Debian's folders for musl.
port = {
  'x86_64': [['--target=x86_64-linux-gnu'], 'x86_64-linux-musl'],
  'aarch64': [['--target=aarch64-linux-gnu'], 'aarch64-linux-musl'],
  'armv7': [['--target=arm-linux-gnueabihf', '-march=armv7-a', '-mfpu=vfpv3-d16', '-mthumb'], 'arm-linux-musleabihf'],
  'i686': [['--target=i686-linux-gnu'], 'i386-linux-musl'],
}[machine]
target = port[0]

# A machine file may name it too.
musl_root = meson.get_external_property('musl_root', get_option('musl_root'))
musl_include = musl_root / 'usr/include' / port[1]
musl_lib = musl_root / 'usr/lib' / port[1]
assert(import('fs').exists(musl_lib / 'libc.a'), 'static_musl needs the musl-dev package for ' + machine)

resource_dir = run_command(cpp.cmd_array(), '-print-resource-dir', check: true).stdout().strip()
libgcc = run_command(cpp.cmd_array(), target, '-print-libgcc-file-name', check: true).stdout().strip()

shell_args += target + [
  '-flto', '-fpch-instantiate-templates', '-fno-pic', '-fno-pie', '-fno-stack-protector',
  '-D_LIBCPP_HAS_MUSL_LIBC', '-D_LIBCPP_VERBOSE_ABORT(...)=__builtin_trap()',
  '-nostdinc',
  '-isystem', '/usr/include/c++/v1', '-isystem', musl_include, '-isystem', resource_dir / 'include',
]
shell_link_args += target + [
  '-flto', '-fuse-ld=lld', '-static', '-nostdlib', '-s',
  '-Wl,--icf=all,--build-id=none,-O2,-z,norelro,--no-eh-frame-hdr',
  # Start-up time is mostly page faults, and this layout needs the fewest. Others would pad to 64 KiB pages.
  '-Wl,--no-rosegment' + (machine == 'x86_64' ? ',-z,separate-loadable-segments' : ''),
  '-Wl,--no-warn-symbol-ordering,--symbol-ordering-file=' + meson.current_source_dir() / 'startup.order',
  '-Wl,--script=' + meson.current_source_dir() / 'startup.ld',
  musl_lib / 'crt1.o', musl_lib / 'libc.a', libgcc,
]
shell_link_depends = files('startup.order', 'startup.ld')
cold_sources += files('malloc.cpp', 'no_library.cpp', 'signal_action.cpp')
if machine in ['x86_64', 'aarch64']
  hot_sources += files('byte_search.cpp')
endif
