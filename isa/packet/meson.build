library_sources += files('machine.c')
public_headers += ['isa/packet/settings.h']
