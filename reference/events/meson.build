sources += files('now.c')
