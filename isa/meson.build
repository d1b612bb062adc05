library_sources += files('instruction.c', 'machine.c')
public_headers += ['isa/api.h', 'isa/instruction.h', 'isa/machine.h']
