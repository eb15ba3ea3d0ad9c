guest_sources += files('session.c')
