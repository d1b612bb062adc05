library_sources += files('machine.c')
public_headers += ['isa/chips/settings.h']
