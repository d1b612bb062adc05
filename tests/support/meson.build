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
