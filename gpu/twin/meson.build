sources += files(
  'absent.c', 'cargo.c', 'compile.c', 'elf.c', 'gcc.c', 'link.c', 'modules.c', 'preloads.c',
  'sources.c', 'unpack.c',
)
