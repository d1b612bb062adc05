tool_sources += files(
  'csv.c',
  'load.c',
  'match.c',
  'measure.c',
  'results.c',
  'rows.c',
  'text.c',
  'transfers.c',
)
