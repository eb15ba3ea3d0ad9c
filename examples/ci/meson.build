# One Meson test for each case under tests/ports. ulpgate is installed, or in subprojects/ulpgate.
project('ports')

ulpgate = find_program('ulpgate', required: false)
if not ulpgate.found()
  ulpgate = subproject('ulpgate').get_variable('ulpgate')
endif

foreach name : ['heat', 'wave']
  test(name, ulpgate, args: ['check', files('tests/ports' / name / 'case.yaml')], timeout: 600)
endforeach
