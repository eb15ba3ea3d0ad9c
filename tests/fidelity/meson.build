outputs = executable('outputs', 'outputs.c', dependencies: core_dep)
