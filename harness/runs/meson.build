sources += files('build.c', 'job.c', 'native.c', 'recall.c', 'runs.c')
