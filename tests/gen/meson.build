test_suites += {
  'gen': {
    'sources': files(
      '../io/helpers.c',
      'cloud_test.c',
      'commands_test.c',
      'patterns_test.c',
      'support.c',
    ),
    'dependencies': [tools_dep],
    'command': true,
  },
}
