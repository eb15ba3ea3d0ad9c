foreach name : ['expressions', 'format', 'mistakes', 'steering', 'data']
  test('case-' + name, executable('test-' + name, name + '.c', dependencies: test_deps),
       suite: 'case')
endforeach
test('case-schema', python, args: files('test_schema.py'), suite: 'case')
