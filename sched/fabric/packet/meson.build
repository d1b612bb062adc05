library_sources += files('bound.c', 'encoder.c', 'hazards.c', 'load_bound.c', 'policies.c', 'scheduler.c')
