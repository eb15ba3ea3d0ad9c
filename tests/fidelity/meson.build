outputs = executable('outputs', 'outputs.c', dependencies: core_dep)
fidelity_env = test_env + {'ULPGATE': ulpgate.full_path(), 'ULPGATE_OUTPUTS': outputs.full_path()}
foreach name : ['record', 'programs']
  test('fidelity-' + name, python, args: ['-B', files('test_' + name + '.py')], env: fidelity_env,
       depends: [ulpgate, outputs], suite: 'fidelity', timeout: 900)
endforeach
