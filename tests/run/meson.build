test_suites += {'run': {'sources': files('disasm.c', 'pipeline.c', 'text.c')}}
