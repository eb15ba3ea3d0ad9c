kinship_source = files('kinship.c')
sources += kinship_source + files('checked.c', 'checksum.c', 'gather.c', 'printed.c', 'meetings.c', 'pairing.c', 'plan.c', 'prints.c',
                                  'results.c', 'route.c')
