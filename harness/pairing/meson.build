kinship_source = files('kinship.c')
sources += kinship_source + files('gather.c', 'meetings.c', 'pairing.c', 'plan.c', 'prints.c',
                                  'results.c', 'route.c')
