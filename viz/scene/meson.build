viz_sources += files('axis.c', 'shell.c')
