library_sources += files('differences.c', 'hint.c')
