sources += files('build.c', 'compile.c', 'job.c', 'native.c', 'recall.c', 'runs.c', 'side.c')
sources += files('conduct.c', 'venue.c', 'visit.c')
