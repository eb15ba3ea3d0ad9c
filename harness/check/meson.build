sources += files('check.c')
