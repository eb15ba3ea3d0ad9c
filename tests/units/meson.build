foreach name : ['numbers', 'device']
  test('units-' + name, executable('test-units-' + name, name + '.c', dependencies: test_deps),
       suite: 'units', env: test_env, timeout: 300)
endforeach
test('units-thrust', python, args: files('test_thrust.py'), env: command_env, depends: ulpgate,
     suite: ['units', 'slow'], timeout: 600)
