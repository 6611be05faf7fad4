project('fmt', 'cpp', version: '9.1.0')

fmt_include = include_directories('include')
fmt_dep = declare_dependency(
  include_directories: fmt_include,
  link_with: static_library('fmt', 'src/format.cc', 'src/os.cc', include_directories: fmt_include),
)
