sources += files('build.c', 'native.c', 'parallel.c', 'recall.c', 'record.c', 'runs.c')
