# Headers include each other from the root, so they keep their folders under include/tilesim.
includes = []
foreach header : public_headers
  install_headers(meson.project_source_root() / header, subdir: 'tilesim' / fs.parent(header))
  includes += '#include "@0@"'.format(header)
endforeach
configure_file(
  input: 'tilesim.h.in',
  output: 'tilesim.h',
  configuration: {'INCLUDES': '\n'.join(includes)},
  install_dir: get_option('includedir') / 'tilesim',
)

import('pkgconfig').generate(
  libtilesim,
  description: 'Cycle-level simulator and schedulers for the exchange of tile arrays',
  subdirs: 'tilesim',
)

reference = executable('reference', 'completion.c', 'main.c', 'man.c', dependencies: tools_dep)
installed_targets = [
  tilesim,
  libtilesim.get_shared_lib(),
  libtilesim.get_static_lib(),
  custom_target(
    output: 'tilesim.1',
    command: [reference, 'man'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  ),
  custom_target(
    'completion',
    output: 'tilesim',
    command: [reference, 'bash'],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / 'bash-completion/completions',
  ),
]
