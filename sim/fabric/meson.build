library_sources += files('causes.c', 'diagnosis.c', 'listing.c', 'replay.c', 'trace.c')
public_headers += [
  'sim/fabric/causes.h',
  'sim/fabric/diagnosis.h',
  'sim/fabric/replay.h',
  'sim/fabric/trace.h',
]
