sources += files('from_case.c')
