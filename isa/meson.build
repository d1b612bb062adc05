library_sources += files('presets.c')
public_headers += [
  'isa/api.h',
  'isa/description.h',
  'isa/disasm.h',
  'isa/grid.h',
  'isa/instruction.h',
  'isa/machine.h',
]
