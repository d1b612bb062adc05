library_sources += files('loader.c')
public_headers += ['sched/plugin/plugin.h']
