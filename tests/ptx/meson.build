foreach name : ['load', 'opcodes', 'fast', 'differential']
  test('ptx-' + name, executable('test-ptx-' + name, name + '.c', dependencies: test_deps),
       suite: 'ptx', env: test_env, timeout: 300)
endforeach

print_ptx = executable('print-ptx', 'print_ptx.c', dependencies: core_dep)
test('ptx-print', python, args: files('test_print.py'), depends: print_ptx, suite: 'ptx',
     env: test_env + {'ULPGATE_PRINT_PTX': print_ptx.full_path()}, timeout: 300)
