library_sources += files('instruction.c', 'machine.c', 'routing.c', 'wormhole.c')
public_headers += ['isa/packet/settings.h']
