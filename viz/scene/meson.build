viz_sources += files('axis.c')
