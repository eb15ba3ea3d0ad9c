print_twin = executable('print-twin', 'print_twin.c', dependencies: core_dep)
# Under the true guest's name, which is what a twin asks for.
idle_guest = shared_module('idle-guest', 'guest.c', include_directories: root,
                           link_args: '-Wl,-soname,libulpgate-guest.so',
                           override_options: ['b_sanitize=none'])
twin_env = command_env + {
  'ULPGATE_PRINT_TWIN': print_twin.full_path(),
  'ULPGATE_IDLE_GUEST': idle_guest.full_path(),
  'ULPGATE_GUEST': guest.full_path(),
}
test('twin-options', executable('test-run-options', 'options.c', dependencies: test_deps),
     env: test_env, timeout: 300, suite: 'twin')
foreach name : ['sources', 'stand_ins', 'systems']
  test('twin-' + name, python, args: files('test_' + name + '.py'), env: twin_env,
       depends: [ulpgate, print_twin, idle_guest], timeout: 600,
       suite: name == 'systems' ? ['twin', 'slow'] : 'twin')
endforeach
