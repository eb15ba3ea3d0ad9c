params: {segments: 11, features: 5}
buffers:
  offset: {type: int, count: segments + 1, fill: "i * 6 + i % 3"}
  x: {type: float, count: (segments + 1) * 6 * features, fill: "uniform(1, 2)"}
  mean: {type: float, count: segments * features}
port:
  source: port.cu
  run: means<<<segments, dim3(8, PARTS)>>>(offset, x, mean, features);
original:
  source: original.c
  run: means(offset, x, mean, segments, features);
check:
  mean: {ulp: 16}
