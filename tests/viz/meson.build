test_suites += {
  'viz': {
    'sources': files(
      'draw.c',
      'hit.c',
      'indexed_trace.c',
      'loader.c',
      'mouse.c',
      'network.c',
      'perfetto.c',
      'pixels.c',
      'reload.c',
      'render.c',
      'stage.c',
      'view.c',
    ) + twin_sources + (sdl2.found() ? files('window.c') : []),
    'dependencies': [tools_dep, sdl2],
    'command': true,
  },
}
