guest_sources += files('session.c')

surroundings_sources = files('clock.c', 'interpose.c', 'system_calls.c', 'waits.c')
guest_sources += surroundings_sources
