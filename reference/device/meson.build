sources += files('arrays.c', 'device.c', 'hardware.c', 'libc.c', 'streams.c')
