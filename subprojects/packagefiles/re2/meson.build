project('re2', 'cpp', version: '9.0.0')

sources = ['util/rune.cc', 'util/strutil.cc']
foreach name : [
  'bitstate', 'compile', 'dfa', 'filtered_re2', 'mimics_pcre', 'nfa', 'onepass', 'parse', 'perl_groups',
  'prefilter', 'prefilter_tree', 'prog', 're2', 'regexp', 'set', 'simplify', 'stringpiece', 'tostring',
  'unicode_casefold', 'unicode_groups',
]
  sources += 're2' / name + '.cc'
endforeach

threads = dependency('threads')
re2_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: static_library('re2', sources, dependencies: threads),
  dependencies: threads,
)
