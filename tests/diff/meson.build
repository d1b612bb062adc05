test_suites += {'diff': {'sources': files('diff.c'), 'command': true}}
