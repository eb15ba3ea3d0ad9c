test('sweep', executable('test-sweep', 'sweep.c', dependencies: test_deps), env: test_env,
     suite: 'sweep', timeout: 600)
test('sweep-command', python, args: [files('test_command.py'), ulpgate], env: test_env,
     suite: 'sweep', timeout: 600)
benchmark('sweep', python, args: [files('benchmark.py'), ulpgate], env: test_env, timeout: 600)
