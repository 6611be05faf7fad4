findings_dep = declare_dependency(
  link_with: static_library(
    'findings', 'case_text.cpp', 'grouping.cpp', 'hunt.cpp', 'isolate.cpp', 'write_up.cpp', dependencies: shrink_dep,
  ),
  dependencies: shrink_dep,
)
difftest_deps += [findings_dep]
