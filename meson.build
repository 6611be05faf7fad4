project(
  'simi',
  'cpp',
  version: '0.2.0',
  meson_version: '>=0.61',
  # Newer Meson turns on the C++ library's assertions unless b_ndebug is set.
  default_options: ['cpp_std=c++20', 'warning_level=2', 'buildtype=release', 'b_ndebug=if-release', 'b_pch=false'],
)

cpp = meson.get_compiler('cpp')
is_static = get_option('static_musl') != 'off'
with_tests = get_option('tests') and not is_static
with_lab = get_option('lab') and not is_static
is_alone = not (with_tests or with_lab or get_option('fuzzers'))

# Headers are named from the top: "shell/syntax/parser.h", "observer/frame.h".
root_include = include_directories('.')
add_project_arguments(
  '-DSIMI_VERSION="@0@"'.format(meson.project_version()),
  '-Wno-missing-field-initializers',
  language: 'cpp',
)
if cpp.sizeof('long') == 4
  # Dates after 2038, with glibc. Meson asks for 64-bit file offsets itself.
  add_project_arguments('-D_TIME_BITS=64', language: 'cpp')
endif
if not get_option('recorder')
  add_project_arguments('-DSIMI_WITHOUT_RECORDER', language: 'cpp')
endif

subdir('tools')
subdir('shell')

if with_lab
  fmt_dep = dependency('fmt', include_type: 'system')
  json_dep = dependency('nlohmann_json', include_type: 'system')
  re2_dep = dependency('re2', include_type: 'system')
  threads_dep = dependency('threads')
  subdir('command_line')
  subdir('script_reader')
  subdir('liveness')
  subdir('observer')
  subdir('recorder')
  subdir('difftest')
endif

# These are tools for the machine that builds images, not for the one that boots them.
if not meson.is_cross_build()
  subdir('packaging')
endif
