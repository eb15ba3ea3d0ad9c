params: {channels: 2, height: 7, width: 9, size: 3}
buffers:
  image: {type: float, count: channels * height * width, fill: "uniform(1, 2)"}
  columns: {type: float, count: channels * size * size * height * width}
port:
  source: port.cu
  run: unfold(image, columns, channels, height, width, size);
original:
  source: original.c
  run: unfold(image, columns, channels, height, width, size);
check:
  columns: {ulp: 1}
