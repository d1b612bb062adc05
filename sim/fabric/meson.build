library_sources += files('diagnosis.c', 'listing.c', 'replay.c', 'trace.c')
public_headers += ['sim/fabric/diagnosis.h', 'sim/fabric/replay.h', 'sim/fabric/trace.h']
