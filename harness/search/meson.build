sources += files(
  'climb.c', 'flips.c', 'hunt.c', 'lab.c', 'levers.c', 'palette.c', 'replay.c',
  'screen.c', 'search.c', 'shrink.c',
  'sizes.c', 'solve.c', 'space.c', 'tell.c', 'values.c', 'words.c',
)
