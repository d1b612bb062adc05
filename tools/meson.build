# Each folder adds to these. All but main.c go into one library, which the command, the benchmark
# and the tests link as tools_dep.
tool_sources = []
tool_dependencies = [tilesim_dep, viz_dep, get_variable('window_dep', [])]
foreach folder : [
  'cli',
  'replay',
  'gen',
  'payload',
  'view',
  'frontier',
  'plan',
  'inspect',
  'advise',
  'curve',
  'diff',
]
  subdir(folder)
endforeach

# In the order of `tilesim --help`.
command_list = ''
foreach name : [
  'replay',
  'schedule',
  'advise',
  'frontier',
  'report',
  'plan',
  'curve',
  'view',
  'render',
  'sample',
  'inspect',
  'diff',
  'disasm',
  'convert',
  'gen',
  'machine',
]
  tool_sources += files('commands' / name + '.c')
  command_list += 'X(@0@)'.format(name)
endforeach
tool_sources += configure_file(
  input: 'cli/table.c.in',
  output: 'table.c',
  configuration: {'COMMANDS': command_list},
)

tools_dep = declare_dependency(
  link_with: static_library(
    'tilesim-tools',
    tool_sources,
    implicit_include_directories: false,
    dependencies: tool_dependencies,
  ),
  dependencies: tool_dependencies,
)

tilesim = executable('tilesim', 'main.c', dependencies: tools_dep, install: true)

subdir('install')
subdir('bench')
