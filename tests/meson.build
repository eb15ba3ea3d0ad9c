# The distribution's Python comes first: it is the one that has the distribution's modules.
python = find_program('/usr/bin/python3', 'python3')
test_deps = [core_dep, cmocka]
test_env = {
  'ULPGATE_SOURCE': meson.project_source_root(),
  'ULPGATE_CACHE': meson.project_build_root() / 'cache',
}

subdir('base')
subdir('case')
subdir('measure')
subdir('ptx')
subdir('reference')
subdir('gpu')
subdir('fidelity')
subdir('check')
subdir('reports')
subdir('cli')
subdir('cases')
subdir('sweep')
subdir('fuzz')
subdir('bench')
