project(
  'tilesim',
  'c',
  version: '0.2.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
fs = import('fs')
root = include_directories('.')

add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  '-D_DEFAULT_SOURCE',
  '-D_DARWIN_C_SOURCE',
  '-DTS_VERSION="@0@"'.format(meson.project_version()),
  '-Werror=switch',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wswitch-enum',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    '-Wformat=2',
  ),
  language: 'c',
)

library_dependencies = [
  dependency('threads'),
  dependency('dl'),
  dependency('yajl'),
  dependency('iconv'),
  dependency('expat'),
  dependency('zlib'),
  dependency('libzstd'),
  cc.find_library('csv', has_headers: ['csv.h']),
  cc.find_library('m'),
]

# Each folder adds its sources, and its public headers by their paths from here.
library_sources = []
public_headers = []
foreach folder : [
  'isa',
  'isa/ipu21',
  'isa/tdm',
  'isa/packet',
  'isa/chips',
  'sim/base',
  'sim/io',
  'sim/machine',
  'sim/capture',
  'sim/capture/traffic',
  'sim/capture/poseidon',
  'sim/capture/wormhole',
  'sim/rows',
  'sim/rows/tdm',
  'sim/judge',
  'sim/fabric',
  'sim/fabric/ipu21',
  'sim/fabric/ipu21/causes',
  'sim/fabric/tdm',
  'sim/fabric/packet',
  'sim/fabric/chips',
  'sim/engine',
  'sim/payload',
  'sim/program',
  'sched',
  'sched/plugin',
  'sched/fabric/ipu21',
  'sched/fabric/tdm',
  'sched/fabric/packet',
  'sched/fabric/chips',
  'sched/timing',
  'sched/analysis',
  'sched/run',
  'sched/run/suite',
  'sched/run/sweep',
  'sched/run/plan',
  'sched/run/advise',
]
  subdir(folder)
endforeach

libtilesim = both_libraries(
  'tilesim',
  library_sources,
  include_directories: root,
  implicit_include_directories: false,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  version: '1.0.0', # its first number changes when a public struct does
  install: true,
)
tilesim_dep = declare_dependency(
  link_with: libtilesim.get_static_lib(),
  include_directories: root,
  dependencies: library_dependencies,
)

subdir('viz')
subdir('tools')
subdir('tests')
