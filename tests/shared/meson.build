test_suites += {'shared': {
  'sources': files('conformance.c', 'samples.c') + twin_sources,
  'command': true,
}}
