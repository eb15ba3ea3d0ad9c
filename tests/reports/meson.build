foreach name : ['coverage', 'formats', 'gate']
  test('reports-' + name, executable('test-' + name, name + '.c', dependencies: test_deps),
       suite: 'reports')
endforeach
