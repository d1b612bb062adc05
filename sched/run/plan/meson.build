library_sources += files(
  'choice.c',
  'exhaustive.c',
  'layout.c',
  'tile_storage.c',
  'local.c',
  'candidates.c',
  'plan.c',
  'shapes.c',
  'streaming.c',
)
public_headers += [
  'sched/run/plan/candidates.h',
  'sched/run/plan/choice.h',
  'sched/run/plan/layout.h',
  'sched/run/plan/menu.h',
  'sched/run/plan/plan.h',
]
