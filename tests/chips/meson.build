test_suites += {
  'chips': {
    'sources': files(
      'commands.c',
      'host.c',
      'property.c',
      'rules.c',
      'support.c',
      'twin.c',
    ) + twin_sources,
    'command': true,
  },
}
