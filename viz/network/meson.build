viz_sources += files('loads.c', 'packets.c', 'tracks.c')
