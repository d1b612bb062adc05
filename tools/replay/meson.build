tool_sources += files('against.c', 'faults.c', 'table.c')
