criterion = dependency('criterion', required: get_option('tests'))
if not criterion.found()
  subdir_done()
endif

subdir('support')

# Each folder adds a suite, which becomes the program build/tests/test-<name>:
#
#   test_suites += {'<name>': {
#     'sources': files(...),
#     'dependencies': [...],  # besides libtilesim, Criterion and tests/support
#     'command': true,        # it runs the built command
#     'depends': [...],       # other targets that it needs when it runs
#     'c_args': [...],
#     'timeout': 300,         # seconds for the whole suite
#   }}
#
# Only 'sources' is required.
test_suites = {}
foreach folder : [
  'twin',
  'base',
  'isa',
  'io',
  'gen',
  'fuzz',
  'engine',
  'payload',
  'sched',
  'run',
  'cli',
  'viz',
  'frontier',
  'analysis',
  'plan',
  'suite',
  'diff',
  'tdm',
  'packet',
  'wormhole',
  'chips',
  'advise',
  'causes',
  'robustness',
  'shared',
  'install',
]
  subdir(folder)
endforeach

# Without these, Criterion passes a test that leaks or has undefined behaviour.
test_environment = {
  'ASAN_OPTIONS': 'abort_on_error=1:allocator_may_return_null=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:abort_on_error=1:print_stacktrace=1',
  'TSAN_OPTIONS': 'halt_on_error=1:allocator_may_return_null=1:suppressions="@0@"'.format(
    meson.current_source_dir() / 'support/thread-sanitizer.supp',
  ),
}

# When tests with different timeouts run side by side, Criterion 2.4 can leak its record of a
# timeout. So each suite runs its tests one at a time, and meson runs the suites in parallel.
criterion_arguments = ['--jobs=1']

# CI runs these under ThreadSanitizer too.
threaded_suites = ['run', 'cli', 'suite', 'viz', 'frontier', 'plan', 'chips', 'advise', 'packet']

foreach name, suite : test_suites
  program = executable(
    'test-' + name,
    suite['sources'],
    c_args: suite.get('c_args', []),
    implicit_include_directories: false,
    dependencies: [test_support_dep, suite.get('dependencies', [])],
  )
  test(
    name,
    program,
    args: criterion_arguments,
    env: test_environment,
    depends: suite.get('depends', []) + (suite.get('command', false) ? [tilesim] : []),
    suite: name in threaded_suites ? 'threaded' : 'plain',
    timeout: suite.get('timeout', 300),
    priority: suite.get('timeout', 300), # the longest start first
  )
endforeach

if get_option('b_sanitize') == 'address,undefined'
  canary = executable('test-canary', 'support/canary.c', dependencies: criterion)
  foreach fault : ['leak', 'overflow']
    test(
      'sanitizers see a deliberate ' + fault,
      canary,
      args: criterion_arguments + ['--filter=canary/' + fault],
      env: test_environment,
      should_fail: true,
    )
  endforeach
endif
