sources += files('apply.c', 'launches.c', 'origins.c', 'outline.c', 'phrase.c', 'propose.c')
