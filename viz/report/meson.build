viz_sources += files(
  'html.c',
  'labels.c',
  'layout.c',
  'markers.c',
  'page.c',
  'panel.c',
  'plots.c',
  'section.c',
  'trades.c',
)
