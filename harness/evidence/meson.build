sources += files('evidence.c')
