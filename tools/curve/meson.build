tool_sources += files('load.c', 'output.c', 'pattern.c', 'sweep.c')
