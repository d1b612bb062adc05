tool_sources += files('explanation.c', 'inspection.c', 'inspection_text.c', 'totals.c')
