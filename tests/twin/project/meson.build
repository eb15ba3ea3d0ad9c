project('solver', 'c', 'cuda', 'fortran')

triple = shared_library('triple', 'triple.f90')
halve = static_library('halve', 'halve.c', 'unused.c')
executable('solver', 'main.cu', link_with: [halve, triple], link_language: 'cuda',
           cuda_args: ['-DFACTOR=5.0f', '-include', meson.current_source_dir() / 'device.cu'])
