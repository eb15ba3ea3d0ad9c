library_test = executable('test-library', 'library.c', include_directories: root,
                          dependencies: [ulpgate_dep, cmocka, dependency('threads'),
                                         cc.find_library('m')])
test('cli-library', library_test, workdir: meson.current_source_dir(), env: test_env, suite: 'cli',
     timeout: 300)

cli_env = command_env + {
  'ULPGATE_LIBRARY_TEST': library_test.full_path(),
}
foreach name : ['cache', 'check', 'coverage', 'gates', 'init', 'reports', 'schema']
  test('cli-' + name, python, args: files('test_' + name + '.py'), env: cli_env,
       depends: [programs, library_test], timeout: 600,
       suite: name in ['cache', 'gates'] ? ['cli', 'slow'] : 'cli')
endforeach
foreach name : ['Bugs', 'Domain', 'Rounding', 'Files']
  test('cli-search-' + name.to_lower(), python, args: [files('test_search.py'), name], env: cli_env,
       depends: programs, timeout: 600, suite: name == 'Files' ? 'cli' : ['cli', 'slow'])
endforeach
