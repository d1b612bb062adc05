tool_sources += files('changes.c', 'report.c')
