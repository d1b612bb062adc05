tool_sources += files(
  'heap.c',
  'help.c',
  'machine.c',
  'options.c',
  'parse.c',
  'paths.c',
  'progress.c',
  'run.c',
  'shared.c',
  'source.c',
  'text_table.c',
)
