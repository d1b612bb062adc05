library_dependencies += dependency('nettle')
library_sources += files('frontier.c')
public_headers += ['sched/run/sweep/configurations.h', 'sched/run/sweep/frontier.h']
