library_sources += files('file.c', 'settings.c', 'spec.c')
public_headers += ['sim/machine/spec.h']
