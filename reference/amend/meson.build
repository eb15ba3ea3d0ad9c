sources += files('apply.c', 'bench.c', 'launches.c', 'origins.c', 'outline.c', 'phrase.c',
                 'propose.c')
