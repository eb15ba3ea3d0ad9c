sources += files('run.c', 'tape.c')
