viz_sources += files('bands.c', 'scene.c', 'view.c')
