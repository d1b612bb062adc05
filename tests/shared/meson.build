test_suites += {'shared': {
  'sources': files('chip.c', 'conformance.c', 'samples.c') + twin_sources,
  'command': true,
}}
