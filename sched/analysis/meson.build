library_sources += files('host.c', 'movement.c', 'sites.c', 'walk.c')
if fs.exists('../dependencies.c')
  library_sources += files('traffic.c')
endif
public_headers += [
  'sched/analysis/movement.h',
  'sched/analysis/sites.h',
  'sched/analysis/traffic.h',
]
