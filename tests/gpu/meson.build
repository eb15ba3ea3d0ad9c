foreach name : ['tools', 'flags', 'twins', 'native', 'device', 'originals']
  test('gpu-' + name, executable('test-' + name, name + '.c', dependencies: test_deps),
       suite: 'gpu', env: test_env, timeout: 300)
endforeach
