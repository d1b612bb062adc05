tdm_plugins = [
  shared_module('router', 'router_plugin.c', name_prefix: '', include_directories: root),
]

test_suites += {
  'tdm': {
    'sources': files(
      'command.c',
      'poseidon.c',
      'property.c',
      'reference.c',
      'rules.c',
      'slot_twin.c',
      'support.c',
    ),
    'c_args': ['-DROUTER_PLUGIN="@0@"'.format(tdm_plugins[0].full_path())],
    'depends': tdm_plugins,
    'command': true,
    'timeout': 900,
  },
}
