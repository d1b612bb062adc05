library_sources += files('batch.c', 'compare.c', 'driver.c', 'source.c')
public_headers += [
  'sched/run/batch.h',
  'sched/run/compare.h',
  'sched/run/driver.h',
  'sched/run/source.h',
]
