scene_sources = files('scene.c') + twin_sources
test_suites += {'engine': {
  'sources': files('mutate.c', 'property.c', 'rules.c') + scene_sources,
}}
