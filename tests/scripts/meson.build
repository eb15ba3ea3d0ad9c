foreach name : ['python', 'regress', 'structure']
  test('scripts-' + name, python, args: files('test_' + name + '.py'), env: command_env,
       depends: ulpgate, suite: 'scripts', timeout: 300)
endforeach
