library_sources += files('bound.c', 'encoder.c', 'exchanges.c', 'scheduler.c', 'steps.c')
