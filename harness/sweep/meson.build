sources += files('engine.c', 'json.c', 'library.c', 'points.c', 'show.c', 'sweep.c')
