fuzz_sources = files('replays.c', 'tables.c', 'targets.c') + twin_sources
test_suites += {'fuzz': {'sources': files('corpus_test.c') + fuzz_sources}}

# It links only with clang; run.sh builds it.
executable(
  'fuzzer',
  files('main.c') + fuzz_sources,
  link_args: '-fsanitize=fuzzer',
  implicit_include_directories: false,
  dependencies: tilesim_dep,
  build_by_default: false,
)
