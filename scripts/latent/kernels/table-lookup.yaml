case.yaml: |
  description: Linear interpolation in an uneven table, flat outside it. Knots may repeat.
  params: {knots: 32, n: 64}
  vary: {knots: {from: 1, to: 128}, n: {from: 1, to: 256}}
  buffers:
    knot:  {type: float, count: knots, fill: "i == 0 ? 0 : knot[i - 1] + uniform(0, 1)"}
    value: {type: float, count: knots, fill: "uniform(1, 2)"}
    query: {type: float, count: n, fill: "normal(0.5, 0.1) * knot[knots - 1]"}
    out:   {type: float, count: n}
    cell:  {type: int, count: n}
  port:
    source: port.cu
    run: look_up<<<(n + 63) / 64, 64>>>(knot, value, query, out, cell, knots, n);
  original:
    source: original.c
    run: look_up(knot, value, query, out, cell, knots, n);
  check:
    out: {ulp: 16}
    cell: {}
original.c: |
  void look_up(const float *knot, const float *value, const float *query, float *out, int *cell,
               int knots, int n)
  {
      for (int i = 0; i < n; i++) {
          int k = -1;
          while (k + 1 < knots && knot[k + 1] <= query[i])
              k++;
          cell[i] = k;
          if (k < 0 || k == knots - 1) {
              out[i] = value[k < 0 ? 0 : k];
          } else {
              float t = (query[i] - knot[k]) / (knot[k + 1] - knot[k]);
              out[i] = value[k] + t * (value[k + 1] - value[k]);
          }
      }
  }
port.cu: |
  __global__ void look_up(const float *knot, const float *value, const float *query, float *out,
                          int *cell, int knots, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n)
          return;
      float q = query[i];
      int low = 0, high = knots - 1;
      if (q < knot[0]) {
          cell[i] = -1;
          out[i] = value[0];
      } else if (q >= knot[high]) {
          cell[i] = high;
          out[i] = value[high];
      } else {
          while (high - low > 1) {
              int middle = (low + high) / 2;
              if (knot[middle] <= q)
                  low = middle;
              else
                  high = middle;
          }
          float t = (q - knot[low]) / (knot[high] - knot[low]);
          cell[i] = low;
          out[i] = value[low] + t * (value[high] - value[low]);
      }
  }
slips:
  zero-below-the-table:
    kind: rare branch
    edit: ["out[i] = value[0];", "out[i] = knot[0];"]
    witness: {draws: {query: {0: -0.05}}}
  last-cell-above-the-table:
    kind: rare branch
    edit: ["cell[i] = high;", "cell[i] = max(high - 1, 0);"]
    witness: {draws: {query: {0: 1.05}}}
  lower-bound:
    kind: computed
    edit: ["knot[middle] <= q", "knot[middle] < q"]
    witness: {set: {knots: 3}, draws: {knot: {1..2: 0.5}, query: {0: 0.5}}}
  five-halvings:
    kind: large
    edit: ["while (high - low > 1)", "for (int round = 0; round < 5; round++)"]
    witness: {set: {knots: 100}}
  single-knot:
    kind: small
    edit: ["q >= knot[high]", "q > knot[high]"]
    also: ["float t ="]
    witness: {set: {knots: 1}}
