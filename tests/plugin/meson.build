test('plugin', executable('test-plugin', 'plugin.c', dependencies: test_deps), suite: 'plugin',
     env: test_env, timeout: 300)
