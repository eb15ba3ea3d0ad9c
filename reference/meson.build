sources += files(
  'ptx/cleanup.c', 'ptx/debug.c', 'ptx/decode_call.c', 'ptx/decode_float.c',
  'ptx/decode_integer.c', 'ptx/decode_memory.c', 'ptx/dictionary.c', 'ptx/emit.c', 'ptx/flow.c',
  'ptx/idioms.c', 'ptx/inline.c', 'ptx/integer.c', 'ptx/layout.c', 'ptx/lex.c', 'ptx/load.c',
  'ptx/modifiers.c', 'ptx/module.c', 'ptx/names.c', 'ptx/opcodes.c', 'ptx/parse.c',
  'ptx/fuse.c', 'ptx/mbarrier.c', 'ptx/program.c', 'ptx/propagate.c', 'ptx/tensor.c',
  'number/double.c', 'number/function.c', 'number/ieee.c', 'number/literals.c', 'number/mp.c',
  'number/pool.c', 'number/special.c', 'number/wide.c',
  'exec/access.c', 'exec/block.c', 'exec/collective.c', 'exec/cuda.c', 'exec/execute.c',
  'exec/externs.c', 'exec/frame.c', 'exec/grid.c', 'exec/interpret.c', 'exec/libc.c',
  'exec/device.c', 'exec/outputs.c', 'exec/step.c', 'exec/storage.c', 'exec/tags.c', 'exec/tree.c', 'exec/warp.c',
  'check/bounds.c', 'check/control.c', 'check/launch.c', 'check/order.c', 'check/race.c',
  'check/report.c', 'check/stack.c', 'check/unwritten.c',
)
sources += files('trace/blame.c', 'trace/diverge.c', 'trace/graph.c', 'trace/repair.c')
