test_suites += {'payload': {
  'sources': files('command.c', 'samples.c', 'staging.c') + scene_sources,
  'command': true,
}}
