sources += files('blame.c', 'explanation.c', 'outputs.c', 'suspects.c')
