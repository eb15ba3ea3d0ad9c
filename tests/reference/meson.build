foreach name : ['races', 'faults', 'numbers']
  test('reference-' + name,
       executable('test-' + name, name + '.c', 'runner.c', dependencies: test_deps),
       suite: 'reference', env: test_env, timeout: 300)
endforeach
foreach name : ['device', 'double_double', 'quick_forms']
  test('reference-' + name, executable('test-' + name, name + '.c', dependencies: test_deps),
       suite: 'reference')
endforeach

twins = executable('test-twins', 'twins.c', dependencies: test_deps)
test('reference-twins', twins, suite: 'reference', env: test_env, timeout: 600)
if get_option('b_sanitize') == 'none'
  widths = []
  foreach level : ['1', '3', '4']
    widths += executable('twins-v' + level, 'narrow.c', objects: twins.extract_objects('twins.c'),
                         c_args: '-DLEVEL=' + level, dependencies: test_deps,
                         link_args: '-Wl,--wrap=__cpu_indicator_init')
    widths += shared_library('guest-v' + level, 'narrow.c', c_args: '-DLEVEL=' + level,
                             objects: guest.extract_all_objects(recursive: false),
                             link_with: engine, include_directories: root,
                             dependencies: [libraries, dependency('dl')],
                             gnu_symbol_visibility: 'hidden',
                             link_args: ['-Wl,--wrap=__cpu_indicator_init',
                                         '-Wl,-soname,libulpgate-guest.so'])
  endforeach
  test('reference-widths', python, args: [files('test_widths.py'), widths], suite: 'reference',
       env: test_env, timeout: 600)
endif
