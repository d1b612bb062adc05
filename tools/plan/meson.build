tool_sources += files(
  'cost_options.c',
  'plan_report.c',
  'plan_text.c',
  'planning.c',
  'timeline.c',
)
