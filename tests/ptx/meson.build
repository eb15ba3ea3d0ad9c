foreach name : ['load']
  test('ptx-' + name, executable('test-ptx-' + name, name + '.c', dependencies: test_deps),
       suite: 'ptx', env: test_env)
endforeach
