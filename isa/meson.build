library_sources += files('disasm.c', 'instruction.c', 'machine.c')
public_headers += ['isa/api.h', 'isa/disasm.h', 'isa/instruction.h', 'isa/machine.h']
