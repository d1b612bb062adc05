library_sources += files(
  'choice.c',
  'exhaustive.c',
  'layout.c',
  'ledger.c',
  'local.c',
  'menu.c',
  'plan.c',
  'shapes.c',
)
public_headers += [
  'sched/run/plan/choice.h',
  'sched/run/plan/layout.h',
  'sched/run/plan/menu.h',
  'sched/run/plan/plan.h',
]
