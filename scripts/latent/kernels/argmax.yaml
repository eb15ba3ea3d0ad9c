case.yaml: |
  description: The largest element and its first place, by one block.
  params: {n: 256}
  buffers:
    x:     {type: float, count: n, fill: "normal(0, 1)"}
    top:   {type: float, count: 1}
    where: {type: int, count: 1}
  port:
    source: port.cu
    run: argmax<<<1, 128>>>(x, top, where, n);
  original:
    source: original.c
    run: argmax(x, top, where, n);
  check:
    top: {ulp: 1}
    where: {}
original.c: |
  void argmax(const float *x, float *top, int *where, int n)
  {
      int at = 0;
      for (int i = 1; i < n; i++)
          if (x[i] > x[at])
              at = i;
      *top = x[at];
      *where = at;
  }
port.cu: |
  #include <cfloat>

  __global__ void argmax(const float *x, float *top, int *where, int n)
  {
      __shared__ float value[128];
      __shared__ int place[128];
      int t = threadIdx.x, at = t;
      float best = -FLT_MAX;
      for (int i = t; i < n; i += 128)
          if (x[i] > best) {
              best = x[i];
              at = i;
          }
      value[t] = best;
      place[t] = at;
      for (int d = 64; d > 0; d /= 2) {
          __syncthreads();
          if (t >= d)
              continue;
          bool earlier = value[t + d] == value[t] && place[t + d] < place[t];
          if (value[t + d] > value[t] || earlier) {
              value[t] = value[t + d];
              place[t] = place[t + d];
          }
      }
      if (t == 0) {
          *top = value[0];
          *where = place[0];
      }
  }
slips:
  starts-at-flt-min:
    kind: negative
    edit: ["-FLT_MAX", "FLT_MIN"]
    witness: {draws: {x: {0..255: -1.0}}}
  last-of-a-thread:
    kind: tie
    edit: ["x[i] > best", "x[i] >= best"]
    witness: {draws: {x: {3: 5.0, 131: 5.0}}}
  tree-ignores-places:
    kind: tie
    edit: [" || earlier", ""]
    witness: {draws: {x: {1: 5.0, 64: 5.0}}}
  starts-at-own-element:
    kind: small
    edit: ["-FLT_MAX", "x[t]"]
    witness: {set: {n: 100}}
  places-in-bytes:
    kind: large
    edit: ["__shared__ int place", "__shared__ unsigned char place"]
    also: ["place[t] = at;"]
    witness: {set: {n: 300}, draws: {x: {290: 5.0}}}
