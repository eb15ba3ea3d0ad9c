# scripts/fuzz links the targets to libFuzzer. Any other build replays their seeds and past crashes.
foreach name : ['case', 'data', 'mark', 'ptx']
  if get_option('fuzz')
    executable('fuzz-' + name, name + '.c', dependencies: core_dep, link_args: '-fsanitize=fuzzer')
  else
    here = meson.current_source_dir()
    test('replay-' + name,
         executable('replay-' + name, name + '.c', 'replay.c', dependencies: core_dep),
         args: [here / 'seeds' / name, here / 'crashes' / name], suite: 'fuzz')
  endif
endforeach
