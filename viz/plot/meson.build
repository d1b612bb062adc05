viz_sources += files('plot.c')
