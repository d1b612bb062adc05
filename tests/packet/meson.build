packet_support_sources = files('support.c')
test_suites += {'packet': {
  'sources': packet_support_sources + files('commands.c', 'network.c', 'plain.c', 'rows.c'),
  'command': true,
  'timeout': 900,
}}
