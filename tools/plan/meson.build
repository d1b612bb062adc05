tool_sources += files(
  'cost_options.c',
  'off_chip_text.c',
  'plan_report.c',
  'plan_text.c',
  'planning.c',
  'timeline.c',
)
