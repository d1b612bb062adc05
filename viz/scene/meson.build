viz_sources += files('axis.c', 'rulers.c', 'shell.c', 'steering.c', 'toolbar.c')
