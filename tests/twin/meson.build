# For other suites to add to their own.
twin_sources = files('random_phase.c', 'row.c', 'twin.c')
