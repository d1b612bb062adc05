tool_sources += files('help.c', 'options.c', 'parse.c', 'progress.c', 'run.c', 'shared.c')
