test_suites += {'isa': {'sources': files('instruction.c', 'machine.c')}}
