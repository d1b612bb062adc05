scene_sources = files('scene.c') + twin_sources
test_suites += {'engine': {
  'sources': files('diagnosis.c', 'limits.c', 'mutate.c', 'property.c', 'rules.c') + scene_sources,
}}
