library_sources += files('host.c', 'movement.c', 'obstacles.c', 'sites.c', 'traffic.c', 'row_accesses.c')
public_headers += [
  'sched/analysis/movement.h',
  'sched/analysis/sites.h',
  'sched/analysis/traffic.h',
]
