test('cudart-answers', executable('test-answers', 'answers.c', dependencies: test_deps),
     suite: 'cudart', env: test_env, timeout: 300)
