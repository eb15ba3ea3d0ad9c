foreach name : ['shipped', 'flash']
  test('cases-' + name, python, args: files('test_' + name + '.py'), env: command_env,
       depends: ulpgate, suite: 'slow', timeout: 1200)
endforeach
