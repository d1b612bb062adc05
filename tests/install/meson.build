# A sanitized library cannot be linked into a plain outside program. from-source.sh takes two whole
# builds, so only .ci/run calls it.
if get_option('b_sanitize') == 'none'
  foreach name, script : {'install': 'check.sh', 'released': 'released.sh'}
    test(
      name,
      find_program(script),
      args: meson.project_build_root(),
      depends: installed_targets,
      timeout: 300,
    )
  endforeach
endif

# check.sh builds it against the installed library. This tells clang-tidy and editors its flags.
executable(
  'outside',
  'outside.c',
  include_directories: include_directories('../../tools/install'),
  dependencies: tilesim_dep,
  build_by_default: false,
)
