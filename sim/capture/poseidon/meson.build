library_sources += files('format.c', 'phase.c', 'xml.c')
