foreach name : ['shipped', 'flash']
  test('cases-' + name, python, args: files('test_' + name + '.py'), env: command_env,
       depends: ulpgate, suite: 'slow', timeout: 1200)
endforeach
test('cases-twins', python, args: files('test_twins.py'), env: command_env, depends: ulpgate,
     suite: 'check', timeout: 600)
