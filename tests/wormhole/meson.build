test_suites += {'wormhole': {
  'sources': packet_support_sources + files('chip.c', 'formats.c'),
  'command': true,
}}
