library_sources += files(
  'fabric.c',
  'listing.c',
  'muxes.c',
  'pairing.c',
  'reads.c',
  'receptions.c',
  'relocate.c',
  'send_coverage.c',
  'storage.c',
  'tiles.c',
  'trace.c',
  'unproven.c',
  'writes.c',
)
public_headers += ['sim/fabric/ipu21/relocate.h']
