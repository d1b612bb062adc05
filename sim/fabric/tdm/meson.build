library_sources += files('fabric.c')
