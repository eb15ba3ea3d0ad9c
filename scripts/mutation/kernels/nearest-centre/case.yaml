params: {points: 70, centres: 6, dims: 3}
buffers:
  point: {type: float, count: points * dims, fill: "uniform(1, 2)"}
  centre: {type: float, count: centres * dims, fill: "uniform(1, 2)"}
  label: {type: int, count: points}
port:
  source: port.cu
  run: assign<<<(points + 31) / 32, 32>>>(point, centre, label, points, centres, dims);
original:
  source: original.c
  run: assign(point, centre, label, points, centres, dims);
check:
  label: {}
