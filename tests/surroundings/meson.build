surroundings_preload = shared_library(
  'surroundings', 'preload.c', surroundings_sources, include_directories: root,
  dependencies: [dependency('threads'), dependency('dl')], gnu_symbol_visibility: 'hidden')
test('surroundings', python, args: files('test_surroundings.py'), depends: surroundings_preload,
     env: {'SURROUNDINGS': surroundings_preload.full_path()}, suite: 'surroundings', timeout: 300)
