test('host-faults', python, args: files('test_faults.py'), env: command_env, depends: ulpgate,
     suite: 'programs', timeout: 600)
