# How the shell is built when it is built alone: for size, with an allocator of its own, and so that it needs no
# C++ library when it runs.
shell_args += ['-fno-threadsafe-statics', '-ffunction-sections', '-fdata-sections']
shell_link_args = ['-Wl,--gc-sections']
shell_link_depends = []
hot_args = []
cold_args = []
shell_options = []
# Any other build type leaves this to the user's own flags.
if get_option('buildtype') in ['release', 'minsize']
  shell_options = ['b_ndebug=true']
  shell_args += ['-fno-asynchronous-unwind-tables', '-fno-unwind-tables']
  hot_args = cpp.get_id() == 'clang' ? ['-Os', '-fno-vectorize', '-fno-slp-vectorize'] : ['-Os']
  cold_args = ['-Oz']
endif

if is_static
  subdir('small')
else
  shell_link_args += cpp.get_supported_link_arguments('-static-libstdc++', '-static-libgcc')
  # The two forms of `delete` are in two files, and no object of another compiler's is called.
  # Compiling for size, GCC takes the value of any std::optional for one that may be uninitialised.
  shell_args += cpp.get_supported_arguments('-Wno-sized-deallocation', '-Wno-psabi', '-Wno-maybe-uninitialized')
  cold_sources += files('toolchain_library.cpp')
endif
# The allocator comes last, so that its first chunk does not push other data onto further pages.
hot_sources += files('allocator.cpp')

objects = []
foreach part : [
  ['cold', [cold_syntax_sources, cold_sources], cold_args],
  ['hot', [hot_syntax_sources, hot_sources], hot_args],
]
  objects += static_library(
    part[0], part[1],
    cpp_args: shell_args + part[2], cpp_pch: 'pch/common.h', include_directories: root_include,
    override_options: shell_options, pic: false, build_by_default: false,
  ).extract_all_objects(recursive: false)
endforeach
