scene_sources = files('scene.c') + twin_sources
test_suites += {'engine': {
  'sources': scene_sources + files(
    'diagnosis.c',
    'interleaving.c',
    'limits.c',
    'mutate.c',
    'property.c',
    'rules.c',
  ),
}}
