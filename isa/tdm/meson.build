library_sources += files('instruction.c', 'machine.c', 'network.c')
public_headers += ['isa/tdm/settings.h']
