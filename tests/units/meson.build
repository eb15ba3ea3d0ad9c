foreach name : ['numbers', 'device']
  test('units-' + name, executable('test-units-' + name, name + '.c', dependencies: test_deps),
       suite: 'units', env: test_env, timeout: 300)
endforeach
