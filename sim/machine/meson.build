library_sources += files('settings.c', 'spec.c')
public_headers += ['sim/machine/spec.h']
