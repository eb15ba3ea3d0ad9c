case.yaml: |
  description: Hue and saturation of 12-bit pixels, with a mask of those that are burnt out.
  params: {n: 64}
  buffers:
    rgb:   {type: uint16_t, shape: [n, 3], fill: "randint(0, 4096)"}
    hue:   {type: float, count: n}
    sat:   {type: float, count: n}
    burnt: {type: uint8_t, count: n}
  port:
    source: port.cu
    run: to_hue<<<(n + 63) / 64, 64>>>(rgb, hue, sat, burnt, n);
  original:
    source: original.c
    run: to_hue(rgb, hue, sat, burnt, n);
  check:
    hue: {abs: 1.0e-3}
    sat: {ulp: 2}
    burnt: {}
original.c: |
  #include <stdint.h>

  void to_hue(const uint16_t *rgb, float *hue, float *sat, uint8_t *burnt, int n)
  {
      for (int i = 0; i < n; i++, rgb += 3) {
          int r = rgb[0], g = rgb[1], b = rgb[2], high = r, low = r;
          for (int c = 1; c < 3; c++) {
              high = rgb[c] > high ? rgb[c] : high;
              low = rgb[c] < low ? rgb[c] : low;
          }
          float range = high - low;
          if (high == low)
              hue[i] = 0.0f;
          else if (high == r)
              hue[i] = 60.0f * (g - b) / range + (g < b ? 360.0f : 0.0f);
          else if (high == g)
              hue[i] = 60.0f * (b - r) / range + 120.0f;
          else
              hue[i] = 60.0f * (r - g) / range + 240.0f;
          sat[i] = high ? range / high : 0.0f;
          burnt[i] = low == 4095;
      }
  }
port.cu: |
  #include <cstdint>

  __global__ void to_hue(const uint16_t *rgb, float *hue, float *sat, uint8_t *burnt, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n)
          return;
      int r = rgb[3 * i], g = rgb[3 * i + 1], b = rgb[3 * i + 2];
      int high = max(r, max(g, b)), low = min(r, min(g, b));
      float range = high - low, h = 0.0f;
      if (range > 0.0f) {
          if (r == high)
              h = 60.0f * (g - b) / range;
          else if (g >= b)
              h = 60.0f * (b - r) / range + 120.0f;
          else
              h = 60.0f * (r - g) / range + 240.0f;
      }
      hue[i] = h < 0.0f ? h + 360.0f : h;
      sat[i] = high > 0 ? range / high : 0.0f;
      burnt[i] = r == 4095 && g == 4095 && b == 4095;
  }
slips:
  grey-divides:
    kind: tie
    edit: ["range > 0.0f", "high > 0"]
    also: ["(g - b) / range"]
    witness: {draws: {rgb: {0..2: 1000}}}
  black-divides:
    kind: zero
    edit: ["high > 0 ? range / high : 0.0f", "range / high"]
    witness: {draws: {rgb: {0..2: 0}}}
  red-is-360:
    kind: tie
    edit: ["h < 0.0f", "h <= 0.0f"]
    witness: {draws: {rgb: {0: 3000, 1..2: 1000}}}
  yellow-is-burnt:
    kind: two at once
    edit: ["&& b == 4095", "&& g == 4095"]
    witness: {draws: {rgb: {0..1: 4095, 2: 10}}}
  block-index-forgotten:
    kind: large
    edit: ["blockIdx.x * blockDim.x + threadIdx.x", "blockIdx.x + threadIdx.x"]
    witness: {set: {n: 128}}
