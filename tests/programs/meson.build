test('programs-shipped', python, args: files('shipped.py'), env: command_env, depends: ulpgate,
     suite: ['programs', 'slow'], timeout: 1200)
