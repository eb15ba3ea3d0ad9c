test('search-steering', executable('test-steering', 'steering.c', dependencies: test_deps),
     suite: 'search')
test('search', python, args: files('test_search.py'), env: command_env, depends: ulpgate,
     suite: 'search', timeout: 600)
