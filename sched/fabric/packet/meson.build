library_sources += files('bound.c', 'encoder.c', 'hazards.c', 'policies.c', 'scheduler.c')
