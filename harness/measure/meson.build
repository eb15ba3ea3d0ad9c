sources += files('gap.c', 'measure.c')
