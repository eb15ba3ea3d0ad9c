measure_sources = files('arrays.c', 'gap.c', 'measure.c', 'pattern.c')
sources += measure_sources
