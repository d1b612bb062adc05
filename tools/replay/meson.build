tool_sources += files('against.c', 'csv.c', 'listings.c', 'suite.c', 'summary.c', 'table.c')
