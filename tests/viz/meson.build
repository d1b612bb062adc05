test_suites += {
  'viz': {
    'sources': files(
      'draw.c',
      'hit.c',
      'loader.c',
      'perfetto.c',
      'pixels.c',
      'render.c',
      'sheet.c',
      'stage.c',
      'view.c',
    ) + twin_sources + (sdl2.found() ? files('window.c') : []),
    'dependencies': [viz_dep],
    'command': true,
  },
}
