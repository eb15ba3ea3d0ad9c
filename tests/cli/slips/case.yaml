params: {slip: 0, n: 64}
buffers:
  x:   {type: float, count: n, fill: "uniform(-1, 1)"}
  z:   {type: float, count: n, fill: "exp(uniform(-2, 0))"}
  key: {type: int, count: n, fill: "randint(0, 1000000)"}
  y:   {type: float, count: n, fill: "z[i]"}
port:
  source: port.cu
  run: launch(slip, x, z, key, y, n);
original:
  source: original.c
  run: step(slip, x, z, y, n);
check:
  y: {ulp: 4096}
