library_sources += files(
  'group.c',
  'group_replay.c',
  'read.c',
  'results.c',
  'run.c',
  'update_ceilings.c',
  'update_samples.c',
)
public_headers += ['sched/run/suite/suite.h']
