tool_sources += files('catalogue.c', 'options.c', 'schedules.c', 'verdicts.c')
