sources += files('draft.c', 'pairing.c')
