test_suites += {'causes': {
  'sources': files('causes.c') + mistake_sources,
  'command': true,
}}
