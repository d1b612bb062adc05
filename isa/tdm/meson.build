library_sources += files('machine.c')
public_headers += ['isa/tdm/settings.h']
