library_sources += files('read.c', 'write.c')
public_headers += ['sched/timing/timing.h']
