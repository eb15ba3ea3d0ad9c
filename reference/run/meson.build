sources += files('run.c', 'tape.c')
sources += files('record.c', 'visit.c')
