foreach part : ['run', 'number', 'ptx', 'events', 'observe', 'exec', 'device', 'trace',
                'guest', 'cudart']
  subdir(part)
endforeach
