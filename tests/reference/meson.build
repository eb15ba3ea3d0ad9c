foreach name : ['races', 'faults', 'numbers']
  test('reference-' + name,
       executable('test-' + name, name + '.c', 'runner.c', dependencies: test_deps),
       suite: 'reference', env: test_env, timeout: 300)
endforeach
