liveness_dep = declare_dependency(
  link_with: static_library(
    'liveness',
    'cancel.cpp',
    'probe.cpp',
    'wait.cpp',
    include_directories: root_include,
    dependencies: [fmt_dep, threads_dep],
  ),
  include_directories: root_include,
  dependencies: [fmt_dep, threads_dep],
)
