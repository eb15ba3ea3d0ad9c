sources += files(
  'absent.c', 'caller.c', 'cargo.c', 'compile.c', 'elf.c', 'gcc.c', 'link.c', 'modules.c',
  'preloads.c', 'products.c', 'sources.c', 'stand_ins.c', 'state.c', 'unpack.c',
)
