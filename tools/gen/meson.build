tool_sources += files(
  'cloud.c',
  'collectives.c',
  'halo.c',
  'models.c',
  'neighbours.c',
  'patterns.c',
  'phase.c',
)
