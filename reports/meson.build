assets = configuration_data()
foreach name, file : {'HEAD': 'head.html', 'GUIDE': 'guide.html', 'STYLE': 'report.css',
                      'SCRIPT': 'report.js'}
  text = import('fs').read('page' / file)
  assets.set_quoted('UG_HTML_' + name, text.replace('\\', '\\\\').replace('\n', '\\n'))
endforeach
configure_file(output: 'assets.h', configuration: assets)

sources += files(
  'escape.c', 'formats.c', 'html.c', 'html_coverage.c', 'json_read.c', 'json_write.c',
  'junit.c', 'layout.c', 'lcov.c', 'markdown.c', 'meanings.c', 'omissions.c', 'sarif.c',
  'svg.c', 'tables.c', 'text.c', 'words.c',
)
install_data('result.schema.json', install_dir: get_option('datadir') / 'ulpgate')
