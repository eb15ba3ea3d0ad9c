foreach name : ['memory', 'numbers', 'files', 'streams']
  test('base-' + name, executable('test-' + name, name + '.c', dependencies: test_deps),
       suite: 'base')
endforeach
