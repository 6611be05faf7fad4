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

# Among a target's own arguments, Meson would answer this with a -pie that contradicts -static-pie.
add_project_arguments('-fPIE', language: 'cpp')
shell_args += target + [
  '-flto', '-fpch-instantiate-templates', '-fstack-protector-strong',
  '-D_LIBCPP_HAS_MUSL_LIBC', '-D_LIBCPP_VERBOSE_ABORT(...)=__builtin_trap()',
  '-nostdinc',
  '-isystem', '/usr/include/c++/v1', '-isystem', musl_include, '-isystem', resource_dir / 'include',
]
shell_link_args += target + [
  '-flto', '-fuse-ld=lld', '-static-pie', '-nostdlib', '-s',
  '-Wl,--icf=all,--build-id=sha1,-O2,-z,relro,-z,now,-z,noexecstack,--no-eh-frame-hdr',
  musl_lib / 'rcrt1.o', musl_lib / 'libc.a', libgcc,
]
# This form of relocations is a third smaller, and musl's start-up code takes it on every processor.
shell_link_args += '-Wl,-z,rel'
# Tuned for one processor and one release of LLVM, whose internal options save about 14 kB.
if machine == 'x86_64' and cpp.version().startswith('22.')
  shell_link_args += '-Wl,--lto-newpm-passes=lto<Oz>'
  foreach option : ['apply-ext-tsp-for-size', 'disable-lsr', 'disable-machine-licm', 'enable-machine-outliner']
    shell_link_args += '-Wl,-mllvm,-' + option
  endforeach
  # The outliner turns repeated instructions into calls, which would cost the hot files a sixth of their speed.
  hot_args += ['-Xclang', '-default-function-attr', '-Xclang', 'nooutline']
  cold_args += '-fno-jump-tables'
  # Start-up time is mostly page faults. On tmpfs, as in an initramfs, dash would start faster without this order.
  shell_link_args += [
    '-Wl,--no-warn-symbol-ordering,--symbol-ordering-file=' + meson.current_source_dir() / 'startup.order',
    '-Wl,--script=' + meson.current_source_dir() / 'startup.ld',
  ]
  shell_link_depends = files('startup.order', 'startup.ld')
  # With offsets for pointers in the tables of virtual functions, all relocated data fit into one page.
  shell_args += '-fexperimental-relative-c++-abi-vtables'
endif
if machine in ['x86_64', 'i686']
  # No page of the code holds data, and what is written touches the fewest pages. On ARM this would pad the file to
  # pages of 64 KiB.
  shell_link_args += '-Wl,-z,separate-loadable-segments'
endif
cold_sources += files('malloc.cpp', 'no_library.cpp', 'relro.cpp', 'single_thread.cpp')
if machine in ['x86_64', 'aarch64']
  hot_sources += files('byte_search.cpp')
endif
