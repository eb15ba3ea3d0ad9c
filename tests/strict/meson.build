foreach name : ['rules', 'clocks', 'scripts']
  test('strict-' + name, executable('test-' + name, name + '.c', dependencies: test_deps),
       suite: 'strict', env: test_env, timeout: 300)
endforeach
