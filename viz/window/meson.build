# Without SDL2, the window's one function says that this build has none.
sdl2 = dependency('sdl2', version: '>=2.0.22', required: get_option('sdl2'), include_type: 'system')
window_sources = files('absent.c')
window_libraries = []
if sdl2.found()
  window_sources = files('density.c', 'events.c', 'window.c')
  window_libraries += sdl2
  x11 = dependency('x11', required: false)
  if x11.found()
    window_libraries += declare_dependency(dependencies: x11, compile_args: '-DTS_HAVE_X11')
  endif
endif

window_dep = declare_dependency(
  link_with: static_library(
    'window',
    window_sources,
    implicit_include_directories: false,
    dependencies: [viz_dep, window_libraries],
  ),
  dependencies: viz_dep,
)
