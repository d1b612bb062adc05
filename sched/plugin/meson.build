library_sources += files('job.c', 'loader.c', 'order.c')
public_headers += ['sched/plugin/plugin.h']
