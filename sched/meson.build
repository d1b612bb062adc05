library_sources += files('dependencies.c', 'overlaps.c', 'piece.c', 'policy.c', 'schedule.c')
library_sources += files('meaning/form.c', 'meaning/meaning.c', 'meaning/needs.c')
public_headers += [
  'sched/bound.h',
  'sched/dependencies.h',
  'sched/piece.h',
  'sched/policy.h',
  'sched/schedule.h',
]
