subdir('ptx')
sources += files(
  'number/double.c', 'number/exact.c', 'number/function.c', 'number/ieee.c', 'number/literals.c',
  'number/mp.c', 'number/noise.c', 'number/pool.c', 'number/special.c', 'number/system.c',
  'number/wide.c',
  'exec/access.c', 'exec/block.c', 'exec/collective.c', 'exec/crew.c', 'exec/cuda.c',
  'exec/device.c', 'exec/execute.c', 'exec/externs.c', 'exec/frame.c', 'exec/grid.c',
  'exec/interpret.c', 'exec/libc.c', 'exec/outputs.c', 'exec/step.c', 'exec/storage.c',
  'exec/tags.c', 'exec/warp.c',
  'check/bounds.c', 'check/control.c', 'check/cycle.c', 'check/launch.c', 'check/order.c',
  'check/race.c', 'check/report.c', 'check/stack.c', 'check/unwritten.c',
  'trace/blame.c', 'trace/diverge.c', 'trace/graph.c', 'trace/repair.c',
)
