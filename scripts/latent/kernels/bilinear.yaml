case.yaml: |
  description: Bilinear samples of an image in which 0 means that there is no data.
  params: {w: 16, h: 16, n: 64}
  buffers:
    image: {type: float, shape: [h, w], fill: "uniform(0, 255)"}
    u:     {type: float, count: n, fill: "uniform(0, 1)"}
    v:     {type: float, count: n, fill: "uniform(0, 1)"}
    out:   {type: float, count: n}
  port:
    source: port.cu
    run: sample<<<(n + 63) / 64, 64>>>(image, u, v, out, w, h, n);
  original:
    source: original.c
    run: sample(image, u, v, out, w, h, n);
  check:
    out: {abs: 1.0e-2}
original.c: |
  void sample(const float *image, const float *u, const float *v, float *out, int w, int h, int n)
  {
      for (int i = 0; i < n; i++) {
          float x = u[i] * (w - 1), y = v[i] * (h - 1);
          int x0 = (int)x, y0 = (int)y;
          int x1 = x0 + 1 < w ? x0 + 1 : x0, y1 = y0 + 1 < h ? y0 + 1 : y0;
          float a = image[y0 * w + x0], b = image[y0 * w + x1];
          float c = image[y1 * w + x0], d = image[y1 * w + x1];
          float top = a + (x - x0) * (b - a), bottom = c + (x - x0) * (d - c);
          out[i] = a > 0 && b > 0 && c > 0 && d > 0 ? top + (y - y0) * (bottom - top) : 0.0f;
      }
  }
port.cu: |
  __global__ void sample(const float *image, const float *u, const float *v, float *out, int w,
                         int h, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n)
          return;
      float x = u[i] * (w - 1), y = v[i] * (h - 1);
      int x0 = (int)x, y0 = (int)y;
      int x1 = min(x0 + 1, w - 1);
      int y1 = min(y0 + 1, h - 1);
      float a = image[y0 * w + x0], b = image[y0 * w + x1];
      float c = image[y1 * w + x0], d = image[y1 * w + x1];
      float right = x - x0, down = y - y0;
      float left = 1.0f - right;
      float value = (1.0f - down) * (left * a + right * b) + down * (left * c + right * d);
      bool missing = a == 0.0f || b == 0.0f || c == 0.0f || d == 0.0f;
      out[i] = missing ? 0.0f : value;
  }
slips:
  rows-clamped-to-width:
    kind: not square
    edit: ["min(y0 + 1, h - 1)", "min(y0 + 1, w - 1)"]
    witness: {set: {h: 32}}
  next-row-unclamped:
    kind: small
    edit: ["min(y0 + 1, h - 1)", "y0 + 1"]
    witness: {set: {h: 1}}
  weight-from-ceiling:
    kind: computed
    edit: ["1.0f - right", "ceilf(x) - x"]
    witness: {draws: {u: {0: 0.0}}}
  fourth-corner-untested:
    kind: zero
    edit: ["|| d == 0.0f", "|| c == 0.0f"]
    witness: {draws: {u: {0: 0.03}, v: {0: 0.03}, image: {17: 0.0}}}
