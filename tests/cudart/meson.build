test('cudart-answers', executable('test-answers', 'answers.c', dependencies: test_deps),
     suite: 'cudart', env: test_env, timeout: 300)
test('cudart-faults', python, args: files('test_faults.py'), depends: programs, suite: 'cudart',
     env: command_env, timeout: 600)
