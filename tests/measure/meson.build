foreach name : ['dumps', 'errors', 'rationals']
  test('measure-' + name, executable('test-' + name, name + '.c', dependencies: test_deps),
       suite: 'measure')
endforeach
