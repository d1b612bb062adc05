tool_sources += files('choices.c', 'inputs.c', 'memory.c', 'model.c', 'publish.c', 'summary.c', 'words.c')
