test_suites += {'sched': {'sources': files('property.c', 'support.c', '../twin/twin.c', '../twin/row.c', '../twin/random_phase.c')}}
