tool_sources += files('catalogue.c', 'options.c', 'verdicts.c')
