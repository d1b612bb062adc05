viz_sources += files('picture.c')
