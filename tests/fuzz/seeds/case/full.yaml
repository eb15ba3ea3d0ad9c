params: {n: [4, 9], h: 0.25f, dx: 1.0 / n}
small: {n: 2}
x-field: &field {type: half, count: n, fill: "normal(0, h) * sinf(i) + (i % 2 ? randint(0, 9) << 1 : -dx)"}
buffers:
  u: {<<: *field, original_type: double}
  v: {type: uint8_t, shape: [n, 2], fill: "(int)u[i / 2] & ~3u || loguniform(1, 2) > M_PI", memory: host}
  b: {file: t.csv, fields: {x: int, y: {type: float}}}
source: [port.cu]
flags: -DN=${n} "a b"
arch: sm_80
setup: init(u);
port:
  run: |
    k<<<1, 1>>>(u);
original:
  run: >
    f(u);
    g(u);
check:
  u: {ulp: 4, where: "v[i][1] < count(u)", original: u, outliers: 0.1, unordered: yes}
  b.y: {golden: {file: t.csv, column: y}}
limits: {grid: [9, 9], block: 32, stack: 64, steps: 1e3}
allow: [{cause: race, at: "port.cu:1", why: benign}]
tags: a b
expect: drift
