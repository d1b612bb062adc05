test_suites += {
  'analysis': {
    'sources': files('inspect.c', 'movement.c', 'sites.c', 'traffic.c') + twin_sources,
    'command': true,
  },
}
