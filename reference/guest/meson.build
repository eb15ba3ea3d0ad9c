guest_sources += files('session.c')

surroundings_sources = files('chance.c', 'clock.c', 'file_status.c', 'files.c', 'folders.c',
                             'interpose.c', 'layers.c', 'overlay.c', 'processes.c',
                             'system_calls.c', 'waits.c')
guest_sources += surroundings_sources
