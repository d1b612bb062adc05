mistake_sources = files('mistakes.c')
bench_sources = files('baseline.c', 'files.c', 'main.c', 'measure.c', 'report.c') + mistake_sources
bench_list = ''
# In the order in which they run.
foreach name : [
  'engine',
  'whole',
  'speed',
  'quality',
  'frame',
  'samples',
  'frontier',
  'best',
  'trades',
  'plan',
  'scale',
  'streaming',
  'quadratics',
  'shapes',
  'scatter',
  'tdm',
  'packet',
  'wormhole',
  'chips',
  'advise',
  'causes',
  'pages',
]
  bench_sources += files(name + '.c')
  bench_list += 'X(@0@)'.format(name)
endforeach

stopwatch = executable('stopwatch', 'stopwatch.c', dependencies: tilesim_dep)
bench = executable(
  'tilesim-bench',
  bench_sources,
  c_args: [
    '-DBENCH_CASES(X)=' + bench_list,
    '-DBENCH_COMMAND="@0@"'.format(tilesim.full_path()),
    '-DBENCH_STOPWATCH="@0@"'.format(stopwatch.full_path()),
    '-DBENCH_REFERENCE="@0@"'.format(fs.parent(meson.project_source_root()) / 'shared/captures'),
  ],
  implicit_include_directories: false,
  dependencies: tools_dep,
  link_depends: [tilesim, stopwatch],
)
