library_sources += files('format.c', 'trace.c', 'traffic.c', 'workload.c')
