mocked = ['ug_device_find', 'ug_native_prepare', 'ug_native_run', 'ug_side_run']
foreach name : ['parts', 'logic', 'indices', 'literals', 'rounding', 'options', 'device']
  link_args = []
  foreach function : name == 'device' ? mocked : []
    link_args += '-Wl,--wrap=' + function
  endforeach
  test('check-' + name,
       executable('test-' + name, name + '.c', 'scenario.c', dependencies: test_deps,
                  link_args: link_args),
       env: test_env, timeout: 600,
       suite: name in ['literals', 'options'] ? ['check', 'slow'] : 'check')
endforeach
