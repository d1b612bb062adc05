library_sources += files('machine.c', 'network.c')
public_headers += ['isa/tdm/settings.h']
