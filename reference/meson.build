foreach part : ['run', 'number', 'ptx', 'events', 'observe', 'exec', 'device', 'host', 'trace',
                'guest', 'cudart']
  subdir(part)
endforeach
