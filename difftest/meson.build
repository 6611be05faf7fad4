# It runs once for every recorded command and every nested `sh`, also in images, so it loads no library.
stand_in = executable(
  'stand-in',
  'sandbox/stand_in.cpp',
  'cases/quoting.cpp',
  '../script_reader/printable.cpp',
  '../shell/base/utf8.cpp',
  include_directories: root_include,
  link_args: ['-static', '-Wl,--gc-sections', '-s'],
  override_options: batched + ['b_sanitize=none'],
)
stand_in_image = custom_target(
  input: ['sandbox/embed.py', stand_in],
  output: 'stand_in_image.cpp',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@'],
)

data_folder = get_option('datadir') / 'simi'
bindir_to_prefix = []
foreach component : get_option('bindir').split('/')
  bindir_to_prefix += '..'
endforeach
install_subdir('../corpus', install_dir: data_folder)
install_subdir('with', install_dir: data_folder)

difftest_uses = [
  observer_dep, liveness_dep, command_line_dep, script_reader_dep, fmt_dep, json_dep, re2_dep, threads_dep,
  recorder_dep, dependency('yaml-0.1'),
]

# The folders below add their sources and their tests.
embedded_programs = [stand_in_image]
difftest_sources = files(
  'cases/brush.cpp',
  'cases/case.cpp',
  'cases/directive_reader.cpp',
  'cases/directives.cpp',
  'cases/line_ends.cpp',
  'cases/pattern.cpp',
  'cases/quoting.cpp',
  'cases/source.cpp',
  'cases/script_search.cpp',
  'cases/skipping.cpp',
  'cases/text.cpp',
  'cases/yaml.cpp',
  'sandbox/attend.cpp',
  'sandbox/busybox.cpp',
  'sandbox/enclosure.cpp',
  'sandbox/folder_view.cpp',
  'sandbox/image.cpp',
  'sandbox/image_mounts.cpp',
  'sandbox/image_world.cpp',
  'sandbox/linkage.cpp',
  'sandbox/mounts.cpp',
  'sandbox/notes.cpp',
  'sandbox/overlay.cpp',
  'sandbox/runner.cpp',
  'sandbox/sandbox_user.cpp',
  'sandbox/shell_spec.cpp',
  'sandbox/stage.cpp',
  'sandbox/temporary_folder.cpp',
  'sandbox/tree.cpp',
  'sandbox/warden.cpp',
  'sandbox/world.cpp',
  'sandbox/world_parts.cpp',
  'compare/diff.cpp',
  'compare/judge.cpp',
  'compare/known_failures.cpp',
  'compare/lab.cpp',
  'compare/lanes.cpp',
  'compare/list_update.cpp',
  'compare/noise.cpp',
  'compare/normalizer.cpp',
  'compare/pool.cpp',
  'compare/proof.cpp',
  'compare/shell_messages.cpp',
  'compare/sorting.cpp',
  'compare/vote.cpp',
  'compare/worker.cpp',
  'report/evidence.cpp',
  'report/finding.cpp',
  'report/coverage.cpp',
  'report/html.cpp',
  'report/json.cpp',
  'report/junit.cpp',
  'report/lcov.cpp',
  'report/output.cpp',
  'report/record.cpp',
  'report/report_options.cpp',
  'report/reports.cpp',
  'report/status_line.cpp',
  'report/text.cpp',
  'cli/locations.cpp',
  'cli/neighbours.cpp',
  'cli/options.cpp',
  'cli/provenance.cpp',
  'cli/campaign.cpp',
  'cli/merge.cpp',
  'cli/run.cpp',
)
difftest_test_sources = files('cases/case_test.cpp', 'compare/diff_test.cpp', 'compare/judge_test.cpp')
difftest_python_tests = {
  'difftest-brush': files('tests/brush_test.py'),
  'difftest-cases': files('tests/cases_test.py'),
  'difftest-coverage': files('tests/coverage_test.py'),
  'difftest-gate': files('tests/gate_test.py'),
  'difftest-neighbours': files('tests/neighbours_test.py'),
  'difftest-options': files('tests/options_test.py'),
  'difftest-reports': files('tests/reports_test.py'),
  'difftest-sandbox': files('tests/sandbox_test.py'),
  'difftest-verdicts': files('tests/verdicts_test.py'),
  'difftest-worth': files('tests/worth_test.py'),
}
subdir('generate')
subdir('shrink')
subdir('findings')
subdir('survey')
subdir('boot')

# Every run passes through this file twice, so it alone is worth the time that optimising takes.
difftest_libraries = [static_library('channel', 'sandbox/job.cpp', embedded_programs, dependencies: difftest_uses)]

# Each folder is a library, so that a batch of sources never spans two folders.
fs = import('fs')
sources_by_folder = {}
foreach source : difftest_sources
  folder = fs.name(fs.parent(source))
  sources_by_folder += {folder: sources_by_folder.get(folder, []) + [source]}
endforeach
foreach folder, sources : sources_by_folder
  difftest_libraries += static_library(
    folder,
    sources,
    folder == 'survey' ? differences_header : [],
    cpp_args: '-DSIMI_DATA_FROM_BINDIR="@0@"'.format('/'.join(bindir_to_prefix) / data_folder),
    dependencies: difftest_uses,
    kwargs: lightly_optimized,
  )
endforeach
difftest_exe = executable(
  'simi-difftest',
  'cli/main.cpp',
  link_whole: difftest_libraries,  # Nothing calls a subcommand by name: each registers itself.
  dependencies: difftest_uses,
  kwargs: lightly_optimized,
  link_args: '-Wl,-z,now',  # Or every sandbox, being a fresh fork, looks the same symbols up again.
  install: true,
)

if with_tests
  test(
    'difftest',
    executable(
      'difftest_test',
      difftest_test_sources,
      link_with: difftest_libraries,
      dependencies: [difftest_uses, doctest_main_dep],
      kwargs: lightly_optimized,
    ),
    timeout: 300,
  )
  difftest_programs = [difftest_exe]
  difftest_env = {'SIMI_DIFFTEST': difftest_exe.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'}
  difftest_programs += simi_exe
  difftest_env += {'SIMI': simi_exe.full_path()}
  foreach name, script : difftest_python_tests
    test(name, python, args: script, env: difftest_env, depends: difftest_programs, timeout: 900)
  endforeach
  test(
    'corpus',
    python,
    args: files('tests/corpus_test.py'),
    env: difftest_env,
    depends: difftest_programs,
    suite: ['release-only', 'static'],
    timeout: 1800,
    priority: 1,  # It is the longest, and would otherwise end alone.
  )
  test(
    'light-calls',
    python,
    args: files('../shell/tests/light_calls_test.py'),
    env: difftest_env,
    depends: difftest_programs,
    suite: ['release-only', 'static'],
    timeout: 900,
  )
endif
