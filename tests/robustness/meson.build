test_suites += {
  'robustness': {
    'sources': files('allocations.c', 'failing_arena.c'),
    'dependencies': [tools_dep],
    'command': true,
    'timeout': 1800,
  },
}
