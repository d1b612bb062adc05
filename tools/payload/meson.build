tool_sources += files('options.c')
