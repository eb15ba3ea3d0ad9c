sources += files('arrays.c', 'device.c', 'hardware.c', 'heap.c', 'libc.c', 'models.c',
                 'nested.c', 'output.c', 'streams.c')
