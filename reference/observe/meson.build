sources += files(
  'bounds.c', 'checkers.c', 'control.c', 'log.c', 'names.c', 'order.c', 'race.c', 'stack.c',
  'stores.c', 'unwritten.c', 'wraps.c',
)
