library_sources += files('builder.c', 'phase.c', 'validate.c')
public_headers += ['sim/capture/builder.h', 'sim/capture/phase.h']
