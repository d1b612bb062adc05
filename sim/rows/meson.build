library_sources += files('rows.c')
public_headers += ['sim/rows/rows.h']
