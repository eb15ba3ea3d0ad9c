params: {planes: 3, height: 11, width: 15}
buffers:
  x: {type: float, count: planes * height * width, fill: "uniform(1, 2)"}
  y: {type: float, count: planes * (height / 2) * (width / 2)}
port:
  source: port.cu
  run: pool<<<dim3(planes, height / 2), 32>>>(x, y, height, width);
original:
  source: original.c
  run: pool(x, y, planes, height, width);
check:
  y: {ulp: 1}
