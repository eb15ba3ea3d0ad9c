foreach part : ['run', 'number', 'ptx', 'events', 'observe', 'exec', 'device', 'host', 'trace']
  subdir(part)
endforeach
