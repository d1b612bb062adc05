test_suites += {'sched': {'sources': files('property.c', 'support.c') + twin_sources}}
