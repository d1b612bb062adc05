library_sources += files('read.c', 'results.c', 'run.c', 'update.c')
public_headers += ['sched/run/suite/suite.h']
