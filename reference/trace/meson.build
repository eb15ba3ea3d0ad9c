sources += files('blame.c', 'diverge.c', 'graph.c', 'repair.c')
