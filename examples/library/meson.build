# Uses the installed library, or else builds subprojects/ulpgate.
project('check-case', 'c')

executable('check_case', 'check_case.c', dependencies: dependency('ulpgate', fallback: 'ulpgate'))
