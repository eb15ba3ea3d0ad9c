sources += files('arrays.c', 'device.c', 'hardware.c', 'heap.c', 'models.c', 'nested.c',
                 'output.c', 'services.c', 'streams.c')
