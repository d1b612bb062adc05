library_sources += files('bound.c', 'encoder.c', 'estimate.c', 'hazards.c', 'load_bound.c', 'policies.c', 'scheduler.c')
