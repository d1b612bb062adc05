library_sources += files('addresses.c', 'guess.c', 'numbering.c', 'timing.c')
