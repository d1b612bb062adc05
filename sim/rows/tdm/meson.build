library_sources += files('writer.c')
