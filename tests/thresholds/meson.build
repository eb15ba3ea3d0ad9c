# The files that read thresholds, compiled again. Linked first, they stand in for those of the core.
campaign = files('../../scripts/thresholds.py')
scaled_header = custom_target(
  output: 'scaled_thresholds.h', command: [python, campaign, '--header'], capture: true,
  depend_files: files('../../harness/measure/thresholds.h'),
)
# Under other names, so that the linter does not see each file twice.
includer = generator(find_program('echo'), arguments: '#include "@INPUT@"', capture: true,
                     output: 'scaled_@PLAINNAME@')
scaled = static_library('scaled', 'scaled.c', scaled_header,
                        includer.process(verdict_sources, measure_sources, kinship_source),
                        c_args: ['-O1', '-include', scaled_header.full_path()],
                        include_directories: root, dependencies: libraries)
scaled_programs = [
  executable('ulpgate-scaled', '../../harness/cli/alone.c', link_whole: scaled, link_with: cli,
             dependencies: core_dep),
  executable('verdict-scaled', objects: test_verdict.extract_all_objects(recursive: false),
             link_whole: scaled, dependencies: test_deps),
]
test('thresholds', python, depends: scaled_programs, env: test_env, suite: 'verdict', timeout: 300,
     args: [campaign, '--quick', '--build', meson.project_build_root(),
            meson.current_source_dir() / 'stray-term'])
test('thresholds-cases', ulpgate, env: test_env, suite: 'check', timeout: 600,
     args: ['check', '--device', 'emulated', meson.current_source_dir()])
