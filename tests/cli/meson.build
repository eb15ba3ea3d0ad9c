library_test = executable('test-library', 'library.c', include_directories: root,
                          dependencies: [ulpgate_dep, cmocka, dependency('threads'),
                                         cc.find_library('m')])
test('cli-library', library_test, workdir: meson.current_source_dir(), env: test_env, suite: 'cli',
     timeout: 300)

cli_env = command_env + {
  'ULPGATE_LIBRARY_TEST': library_test.full_path(),
}
foreach name : ['cache', 'check', 'coverage', 'gates', 'init', 'reports', 'schema', 'search']
  test('cli-' + name, python, args: files('test_' + name + '.py'), env: cli_env,
       depends: [programs, library_test], suite: 'cli', timeout: 600)
endforeach
