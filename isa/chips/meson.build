library_sources += files('machine.c', 'ring.c', 'row.c')
public_headers += ['isa/chips/settings.h']
