params: {n: 6}
buffers:
  len:   {type: int, count: n, fill: "randint(1, 4)"}
  start: {type: int64_t, count: n + 1, fill: "i == 0 ? 0 : start[i - 1] + len[i - 1]"}
  grid:  {type: half, shape: [n, 2], fill: "i < 2 ? 1 : grid[i / 2 - 1][i % 2] * 0.5f"}
  walk:
    count: n
    fields:
      x: {type: float, fill: "i ? walk[i - 1].x + normal(0, 1) : 0"}
      v: {type: double, fill: "walk[i].x - start[i]"}
  read:  {type: float, file: t.csv, column: y}
port: {source: port.cu, run: "k<<<1, 1>>>(start);"}
check: {start: {}, walk.x: {ulp: 1}}
