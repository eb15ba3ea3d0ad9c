cmocka = dependency('cmocka')
test_deps = [core_dep, cmocka]
test_env = {
  'ULPGATE_SOURCE': meson.project_source_root(),
  'ULPGATE_CACHE': meson.project_build_root() / 'cache',
}

subdir('base')
subdir('case')
subdir('measure')
subdir('reference')
subdir('gpu')
subdir('check')
subdir('reports')
subdir('cli')
subdir('cases')
subdir('fuzz')
