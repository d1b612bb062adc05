plugins = [
  shared_module(
    'example',
    meson.project_source_root() / 'sched/plugin/example.c',
    name_prefix: '',
    include_directories: root,
  ),
]
foreach name : ['wrong', 'newer', 'versionless', 'entryless']
  plugins += shared_module(
    name,
    'wrong_plugin.c',
    c_args: '-D' + name.to_upper(),
    name_prefix: '',
    include_directories: root,
  )
endforeach

test_suites += {
  'sched': {
    'sources': twin_sources + files(
      'best.c',
      'bound.c',
      'dependencies.c',
      'encoder.c',
      'fingerprints.c',
      'meaning.c',
      'pieces.c',
      'plugins.c',
      'policies.c',
      'property.c',
      'shapes.c',
      'support.c',
    ),
    'c_args': ['-DPLUGIN_FOLDER="@0@"'.format(meson.current_build_dir())],
    'depends': plugins,
    'timeout': 900,
  },
}
