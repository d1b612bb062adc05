library_sources += files(
  'bound.c',
  'graph.c',
  'load.c',
  'occupancy.c',
  'periodic.c',
  'placer.c',
  'queues.c',
  'scheduler.c',
  'search.c',
  'table.c',
  'timed.c',
)
