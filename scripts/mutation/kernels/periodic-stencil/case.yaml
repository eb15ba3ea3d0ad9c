params: {width: 19, height: 13, steps: 2}
buffers:
  u: {type: float, count: width * height, fill: "uniform(1, 2)"}
  v: {type: float, count: width * height, fill: "uniform(1, 2)"}
port:
  source: port.cu
  run: |
    dim3 grid((width + 7) / 8, (height + 3) / 4);
    for (int t = 0; t < steps; t++) {
      relax<<<grid, dim3(8, 4)>>>(u, v, width, height);
      swap(u, v);
    }
original:
  source: original.c
  run: relax(u, v, width, height, steps);
check:
  u: {ulp: 16}
