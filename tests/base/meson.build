test_suites += {'base': {'sources': files('arena.c', 'sort.c')}}
