sources += files('arrays.c', 'device.c', 'hardware.c', 'heap.c', 'libc.c', 'models.c',
                 'output.c', 'streams.c')
