case.yaml: |
  description: Pooling by 2 x 2 that keeps partial windows, and the place of each first maximum.
  params: {h: 16, w: 16}
  buffers:
    in:    {type: float, shape: [h, w], fill: "normal(2, 1)"}
    out:   {type: float, count: ((h + 1) / 2) * ((w + 1) / 2)}
    place: {type: int, count: count(out)}
  port:
    source: port.cu
    run: pool<<<(count(out) + 63) / 64, 64>>>(in, out, place, h, w);
  original:
    source: original.c
    run: pool(in, out, place, h, w);
  check:
    out: {ulp: 1}
    place: {}
original.c: |
  void pool(const float *in, float *out, int *place, int h, int w)
  {
      for (int top = 0; top < h; top += 2)
          for (int left = 0; left < w; left += 2) {
              int at = top * w + left;
              for (int y = top; y < top + 2 && y < h; y++)
                  for (int x = left; x < left + 2 && x < w; x++)
                      if (in[y * w + x] > in[at])
                          at = y * w + x;
              *out++ = in[at];
              *place++ = at;
          }
  }
port.cu: |
  __global__ void pool(const float *in, float *out, int *place, int h, int w)
  {
      int across = (w + 1) / 2, down = (h + 1) / 2;
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= across * down)
          return;
      int top = 2 * (i / across), left = 2 * (i % across);
      int at = top * w + left;
      float best = in[at];
      for (int k = 1; k < 4; k++) {
          int y = top + k / 2, x = left + k % 2;
          bool inside = y < h && x < w;
          if (inside && in[y * w + x] > best) {
              at = y * w + x;
              best = in[at];
          }
      }
      out[i] = best;
      place[i] = at;
  }
slips:
  never-below-zero:
    kind: negative
    edit: ["out[i] = best;", "out[i] = fmaxf(best, 0.0f);"]
    witness: {draws: {in: {0..1: -1.0, 16..17: -2.0}}}
  last-maximum:
    kind: tie
    edit: ["> best", ">= best"]
    witness: {draws: {in: {0..1: 7.0}}}
  columns-first:
    kind: tie
    edit: ["top + k / 2, x = left + k % 2", "top + k % 2, x = left + k / 2"]
    witness: {draws: {in: {1: 7.0, 16: 7.0}}}
  window-wraps-round:
    kind: remainder
    edit: ["y < h && x < w", "y * w + x < h * w"]
    witness: {set: {w: 17}}
  rows-by-height:
    kind: not square
    edit: ["(i / across)", "(i / down)"]
    witness: {set: {h: 20}}
