sources += files('run.c', 'sighting.c', 'tape.c')
sources += files('record.c', 'visit.c')
