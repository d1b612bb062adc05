library_sources += files('scheduler.c')
