test_suites += {
  'plan': {
    'sources': files('choice.c', 'command.c', 'layout.c', 'made_up.c', 'program.c', 'scene.c'),
    'dependencies': [viz_dep],
    'command': true,
  },
}
