library_sources += files('disasm.c', 'instruction.c', 'machine.c')
public_headers += [
  'isa/ipu21/chip.h',
  'isa/ipu21/disasm.h',
  'isa/ipu21/instruction.h',
  'isa/ipu21/routes.h',
]
