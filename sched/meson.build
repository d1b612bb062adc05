library_sources += files('dependencies.c', 'overlaps.c', 'piece.c', 'policy.c', 'progress.c', 'schedule.c')
library_sources += files(
  'meaning/form.c',
  'meaning/meaning.c',
  'meaning/merge.c',
  'meaning/needs.c',
  'meaning/pipeline.c',
  'meaning/short_cut.c',
)
public_headers += [
  'sched/bound.h',
  'sched/dependencies.h',
  'sched/piece.h',
  'sched/policy.h',
  'sched/schedule.h',
]
