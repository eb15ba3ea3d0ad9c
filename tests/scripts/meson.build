foreach name : ['python', 'regress', 'structure']
  test('scripts-' + name, python, args: files('test_' + name + '.py'), env: command_env,
       depends: ulpgate, suite: 'scripts', timeout: 300)
endforeach

scripts = meson.project_source_root() / 'scripts'
generation_env = test_env + {'PYTHONPATH': scripts}
test('scripts-random-ports', python, args: files('test_random_ports.py'), env: generation_env,
     suite: 'scripts', timeout: 300)
test('scripts-mutants', python, args: files('test_mutants.py'), env: generation_env,
     suite: 'scripts', timeout: 300)
test('random-ports', python, env: generation_env, suite: 'scripts', timeout: 300,
     args: [scripts / 'random_ports.py', '--ulpgate', ulpgate, '--seed', '1', '--count', '60'])
test('worst-inputs', python, suite: 'scripts', env: test_env, timeout: 300,
     args: [scripts / 'worst_inputs.py', '--ulpgate', ulpgate, '--function', 'cubic', '--seconds',
            '200', '--inputs', '80'])
test('scripts-latent-mutants', python, args: files('test_latent_mutants.py'),
     env: command_env + {'PYTHONPATH': scripts}, depends: ulpgate, suite: 'scripts', timeout: 300)
