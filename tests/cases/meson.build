cases_env = test_env + {'ULPGATE': ulpgate.full_path()}
foreach name : ['shipped', 'flash']
  test('cases-' + name, python, args: ['-B', files('test_' + name + '.py')], env: cases_env,
       depends: ulpgate, suite: 'slow', timeout: 1200)
endforeach
