difftest_sources += files(
  'alignment.cpp', 'boot.cpp', 'boot_image.cpp', 'console.cpp', 'guest_report.cpp', 'kernel.cpp', 'machine.cpp',
  'one_boot.cpp', 'recording.cpp', 'shells_used.cpp', 'trial.cpp', 'variation.cpp',
  '../../packaging/initramfs/newc.cpp',
)
difftest_test_sources += files('boot_test.cpp')
difftest_python_tests += {'difftest-boot': files('../tests/boot_test.py')}

# The helper in the guest needs no library. So clang can build it for the processors that are not this machine's.
helper_sources = files(
  'guest/files.cpp', 'guest/main.cpp', 'guest/processes.cpp', 'guest/report.cpp', 'guest/rest.cpp',
  'guest/starts.cpp', 'guest/system.cpp', 'guest/traps.cpp', 'guest/watcher.cpp',
)
helper_flags = [
  '-O1', '-ffreestanding', '-fno-exceptions', '-fno-rtti', '-fno-threadsafe-statics', '-fno-stack-protector',
  '-fno-pie', '-fno-unwind-tables', '-fno-asynchronous-unwind-tables',
]
helper_link_flags = ['-nostdlib', '-static', '-s']
clang = find_program('clang++-22', 'clang++', required: false)
has_cross_tools = clang.found() and find_program('ld.lld-22', 'ld.lld', required: false).found()
foreach name, target : {'x86_64': 'x86_64-linux-gnu', 'aarch64': 'aarch64-linux-gnu', 'armv7': 'armv7a-linux-gnueabi'}
  if name == host_machine.cpu_family()
    helper = executable(
      'helper-' + name,
      helper_sources,
      include_directories: root_include,
      cpp_args: helper_flags,
      link_args: helper_link_flags,
      override_options: batched + ['b_sanitize=none', 'b_coverage=false', 'b_pie=false'],
    )
  elif has_cross_tools
    helper = custom_target(
      input: helper_sources,
      output: 'helper-' + name,
      depend_files: files(
        'guest/files.h', 'guest/mailbox.h', 'guest/processes.h', 'guest/report.h', 'guest/rest.h', 'guest/starts.h',
        'guest/system.h', 'guest/traps.h', 'guest/watcher.h',
      ),
      command: [
        clang, '--target=' + target, '-fuse-ld=lld', '-std=c++20', '-I', meson.project_source_root(), helper_flags,
        helper_link_flags, '@INPUT@', '-o', '@OUTPUT@',
      ],
    )
  else
    helper = '/dev/null'
  endif
  embedded_programs += custom_target(
    output: 'helper_for_@0@.cpp'.format(name),
    command: [find_program('python3'), files('../sandbox/embed.py'), helper, '@OUTPUT@'],
  )
endforeach
