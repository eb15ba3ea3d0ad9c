sources += files('gather.c', 'kinship.c', 'meetings.c', 'pairing.c', 'plan.c', 'prints.c', 'results.c', 'route.c')
