tool_sources += files('against.c', 'faults.c', 'suite.c', 'table.c')
