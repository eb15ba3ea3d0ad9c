sources += files('build.c', 'job.c', 'native.c', 'parallel.c', 'recall.c', 'record.c', 'runs.c')
