library_sources += files('formats.c', 'join.c', 'reader.c', 'rows.c', 'writer.c')
public_headers += [
  'sim/rows/reader.h',
  'sim/rows/relocate.h',
  'sim/rows/rows.h',
  'sim/rows/writer.h',
]
