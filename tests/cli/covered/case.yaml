params: {n: 64, mode: 2}
buffers:
  x: {type: float, count: n, fill: "uniform(1, 2)"}
  y: {type: float, count: n}
port:
  source: port.cu
  run: |
    if (mode >= 0)
        launch(y, x, n, mode);
    else
        kernel<<<n / 32, 32>>>(y + 1, x, n, 2);
original:
  source: original.cpp
  run: original(y, x, n, mode);
check:
  y: {ulp: 4}
