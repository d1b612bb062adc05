# Scenes drawn with cairo. Each folder adds to viz_sources. Only the window links SDL2.
cairo = dependency('cairo')

viz_sources = []
foreach folder : ['draw', 'scene', 'network', 'timeline', 'report', 'program', 'traffic', 'plot']
  subdir(folder)
endforeach

viz_dep = declare_dependency(
  link_with: static_library(
    'viz',
    viz_sources,
    implicit_include_directories: false,
    dependencies: [tilesim_dep, cairo],
  ),
  dependencies: [tilesim_dep, cairo],
)

subdir('window')
