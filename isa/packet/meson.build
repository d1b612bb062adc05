library_sources += files('machine.c', 'routing.c', 'wormhole.c')
public_headers += ['isa/packet/settings.h']
