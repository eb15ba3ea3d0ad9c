cc.has_header('Random123/philox.h', required: true)
sources += files(
  'buffers.c', 'case.c', 'checks.c', 'code.c', 'data.c', 'document.c', 'draw.c', 'evaluate.c',
  'expression.c', 'fill.c', 'flags.c', 'library.c', 'literal.c', 'loader.c', 'npy.c', 'params.c',
  'steering.c', 'table.c', 'text.c', 'values.c', 'vary.c', 'witness.c',
)
install_data('case.schema.json', install_dir: get_option('datadir') / 'ulpgate')
