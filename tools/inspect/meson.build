tool_sources += files('inspection.c', 'inspection_text.c')
