sources += files('attributes.c', 'cuda.c', 'execute.c')
