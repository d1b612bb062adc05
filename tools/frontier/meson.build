tool_sources += files('choices.c', 'inputs.c', 'model.c', 'publish.c', 'words.c')
