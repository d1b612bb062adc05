test_suites += {
  'advise': {
    'sources': files('against.c', 'command.c', 'matching.c', 'property.c') + twin_sources,
    'command': true,
  },
}
