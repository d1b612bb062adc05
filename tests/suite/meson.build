test_suites += {
  'suite': {
    'sources': files('ceilings.c', 'library.c', 'sharing.c', 'support.c', 'update.c'),
    'command': true,
  },
}
