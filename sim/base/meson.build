library_sources += files(
  'arena.c',
  'clock.c',
  'error.c',
  'path.c',
  'pipeline.c',
  'sort.c',
  'text.c',
  'vector.c',
)
public_headers += [
  'sim/base/arena.h',
  'sim/base/clock.h',
  'sim/base/error.h',
  'sim/base/limits.h',
  'sim/base/path.h',
  'sim/base/pipeline.h',
  'sim/base/random.h',
  'sim/base/sort.h',
  'sim/base/text.h',
  'sim/base/vector.h',
]
