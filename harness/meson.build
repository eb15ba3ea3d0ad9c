# The commands. `init` and `sweep` add their files to this list.
cli_sources = files(
  'cli/bisect.c', 'cli/budget.c', 'cli/check.c', 'cli/compare.c', 'cli/console.c', 'cli/journal.c',
  'cli/init.c',
  'cli/main.c', 'cli/options.c', 'cli/pool.c', 'cli/progress.c', 'cli/publish.c', 'cli/report.c',
)
cli_sources += files('cli/build.c', 'cli/run.c', 'cli/sweep.c', 'cli/witnesses.c')
cli = static_library('ulpgate-cli', cli_sources, dependencies: core_dep)
install_man('../docs/ulpgate.1')
install_data('cli/completion.bash', rename: 'ulpgate',
             install_dir: get_option('datadir') / 'bash-completion/completions')

library = both_libraries(
  'ulpgate', 'ulpgate.c', objects: core.extract_all_objects(recursive: true),
  include_directories: root, dependencies: libraries, gnu_symbol_visibility: 'hidden',
  version: meson.project_version(), install: true,
)
install_headers('ulpgate.h', 'ulpgate_cmocka.h',
                configure_file(input: '../reports/formats.def', output: 'ulpgate_formats.def', copy: true))
import('pkgconfig').generate(library, description: 'Checks CUDA ports against an MPFR reference')
ulpgate_dep = declare_dependency(link_with: library, include_directories: include_directories('.'))
meson.override_dependency('ulpgate', ulpgate_dep)
