viz_sources += files(
  'html.c',
  'labels.c',
  'layout.c',
  'markers.c',
  'overview.c',
  'page.c',
  'panel.c',
  'plots.c',
  'section.c',
  'totals.c',
  'trades.c',
)
