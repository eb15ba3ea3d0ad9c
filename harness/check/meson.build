sources += files(
  'arrays.c', 'build.c', 'check.c', 'constants.c', 'device.c', 'drift.c', 'envelope.c',
  'estimate.c', 'factors.c', 'faults.c', 'full.c', 'gap.c', 'golden.c', 'inquiry.c', 'ladder.c',
  'literals.c', 'logic.c', 'original.c', 'outputs.c', 'parallel.c', 'pattern.c', 'recall.c',
  'record.c', 'repeats.c', 'sample.c', 'suspects.c', 'tolerance.c', 'translate.c', 'trial.c',
  'unlifted.c', 'unwritten.c', 'verdict.c',
)
