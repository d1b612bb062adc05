tool_sources += files(
  'help.c',
  'options.c',
  'parse.c',
  'paths.c',
  'progress.c',
  'run.c',
  'shared.c',
  'source.c',
)
