test_suites += {
  'viz': {
    'sources': files(
      'draw.c',
      'hit.c',
      'loader.c',
      'perfetto.c',
      'pixels.c',
      'render.c',
      'indexed_trace.c',
      'stage.c',
      'view.c',
    ) + twin_sources + (sdl2.found() ? files('window.c') : []),
    'dependencies': [viz_dep],
    'command': true,
  },
}
