test_suites += {'shared': {'sources': files('conformance.c') + twin_sources}}
