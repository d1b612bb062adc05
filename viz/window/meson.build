# Without SDL2, the window's one function says that this build has none.
sdl2 = dependency('sdl2', version: '>=2.0.22', required: get_option('sdl2'), include_type: 'system')

window_dep = declare_dependency(
  link_with: static_library(
    'window',
    sdl2.found() ? files('events.c', 'window.c') : files('absent.c'),
    implicit_include_directories: false,
    dependencies: [viz_dep, sdl2],
  ),
  dependencies: [viz_dep, sdl2.partial_dependency(link_args: true, links: true)],
)
