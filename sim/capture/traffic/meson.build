library_sources += files('buffers.c', 'format.c', 'list.c', 'matrix.c', 'phases.c', 'traffic.c')
