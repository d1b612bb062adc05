tool_sources += files('cost_options.c')
