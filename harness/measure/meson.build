measure_sources = files('arrays.c', 'gap.c', 'measure.c', 'pattern.c', 'squares.c')
sources += measure_sources
