sources += files('build.c', 'job.c', 'native.c', 'recall.c', 'runs.c')
sources += files('conduct.c', 'venue.c', 'visit.c')
