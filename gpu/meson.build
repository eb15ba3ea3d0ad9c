lifter = files(
  'analysis.c', 'symbols.c',
  'mark/arrays.c', 'mark/constants.c', 'mark/dialect.c', 'mark/library.c', 'mark/literals.c',
  'mark/mark.c', 'mark/refusals.c', 'mark/repairs.c',
  'source/declarations.c', 'source/lexer.c', 'source/tokens.c',
)
lifter += files('sweep/source.c', 'sweep/widen.c')
sources += lifter + files(
  'cache.c', 'diagnostics.c', 'driver.c', 'embedded.c', 'flags.c', 'native.c', 'paths.c',
  'process.c', 'program.c', 'run_block.c', 'setup.c', 'shipping.c', 'signatures.c', 'toolchain.c',
  'writer.c',
)

as_string = [find_program('sed'), '-f', files('embed.sed'), '@INPUT@']
foreach name : ['containers.cuh', 'cuda_calls.cuh', 'device.cu', 'element.cuh', 'exchange.h',
                'host.c', 'load.cu', 'prelude.cuh', 'probe.c', 'runner.c']
  sources += custom_target(input: 'runtime' / name, output: name + '.inc', command: as_string,
                           capture: true)
endforeach
foreach name : ['evaluate.cu', 'filter.cu']
  sources += custom_target(input: 'sweep' / name, output: name + '.inc', command: as_string,
                           capture: true)
endforeach
checksum = custom_target(input: lifter, output: 'checksum', capture: true,
                         command: ['sh', '-c', 'cat "$@" | cksum', 'sh', '@INPUT@'])
sources += custom_target(input: checksum, output: 'checksum.inc', command: as_string, capture: true)
