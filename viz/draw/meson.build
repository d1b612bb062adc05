viz_sources += files('canvas.c', 'palette.c', 'pixels.c', 'shapes.c', 'text.c', 'ticks.c')
