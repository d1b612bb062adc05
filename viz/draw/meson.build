viz_sources += files('canvas.c', 'palette.c', 'shapes.c', 'text.c', 'ticks.c')
