cli_test_plugin = shared_module(
  'cli-test-plugin',
  meson.project_source_root() / 'sched/plugin/example.c',
  name_prefix: '',
  include_directories: root,
)
test_suites += {
  'cli': {
    'sources': files(
      'cases.c',
      'disasm.c',
      'machines.c',
      'replay.c',
      'schedule.c',
      'suite.c',
      'timing.c',
      'totals.c',
      'usage.c',
    ),
    'c_args': ['-DTEST_PLUGIN="@0@"'.format(cli_test_plugin.full_path())],
    'dependencies': [tools_dep],
    'command': true,
    'depends': [cli_test_plugin],
  },
}
