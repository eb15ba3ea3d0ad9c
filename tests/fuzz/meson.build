# Every build compiles the targets, so that they keep up with the code. scripts/fuzz links them.
foreach name : ['case', 'data', 'mark', 'ptx']
  if get_option('fuzz')
    executable('fuzz-' + name, name + '.c', dependencies: core_dep, link_args: '-fsanitize=fuzzer')
  else
    static_library('fuzz-' + name, name + '.c', dependencies: core_dep)
  endif
endforeach
