sources += files('number/function.c', 'number/special.c')
