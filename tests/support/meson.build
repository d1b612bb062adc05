plain_runner = static_library(
  'plain-runner',
  'plain/runner.c',
  include_directories: root,
  build_by_default: false,
)
if get_option('b_sanitize') == 'thread'
  criterion = declare_dependency(link_with: plain_runner, include_directories: 'plain')
endif

test_support = static_library(
  'test-support',
  files('command.c', 'files.c'),
  c_args: [
    '-DTEST_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    '-DTEST_COMMAND="@0@"'.format(tilesim.full_path()),
  ],
  implicit_include_directories: false,
  dependencies: [criterion, tilesim_dep],
)
test_support_dep = declare_dependency(
  link_with: test_support,
  dependencies: [criterion, tilesim_dep],
)
