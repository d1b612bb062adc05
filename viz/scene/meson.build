viz_sources += files()
