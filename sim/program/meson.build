library_sources += files('program.c', 'workload.c')
public_headers += ['sim/program/program.h', 'sim/program/workload.h']
