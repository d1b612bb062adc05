frontier_probe = shared_module('probe', 'probe.c', include_directories: root, name_prefix: '')

test_suites += {
  'frontier': {
    'sources': files(
      'fabrics_test.c',
      'frontier_test.c',
      'layout_test.c',
      'origin_test.c',
      'report_test.c',
      'resume_test.c',
      'support.c',
      'sweep_test.c',
      'text_test.c',
      'totals_test.c',
    ),
    'dependencies': [viz_dep],
    'command': true,
    'depends': [frontier_probe],
    'c_args': ['-DPROBE_PATH="@0@"'.format(frontier_probe.full_path())],
  },
}
