sources += files('build.c', 'job.c', 'native.c', 'recall.c', 'record.c', 'runs.c')
