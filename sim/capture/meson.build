library_sources += files('phase.c')
public_headers += ['sim/capture/phase.h']
