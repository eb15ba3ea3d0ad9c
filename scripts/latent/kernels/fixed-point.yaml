case.yaml: |
  description: Q15 products, floored quotients and distances of samples. -9999 marks a missing one.
  params: {n: 32}
  buffers:
    a:        {type: int16_t, count: n, fill: "randint(-32768, 32768)"}
    b:        {type: int16_t, count: n, fill: "randint(-32768, 32768)"}
    product:  {type: int16_t, count: n}
    quotient: {type: int, count: n}
    distance: {type: int, count: n}
  port:
    source: port.cu
    run: combine<<<(n + 31) / 32, 32>>>(a, b, product, quotient, distance, n);
  original:
    source: original.c
    run: combine(a, b, product, quotient, distance, n);
  check:
    product: {}
    quotient: {}
    distance: {}
original.c: |
  #include <stdint.h>
  #include <stdlib.h>

  void combine(const int16_t *a, const int16_t *b, int16_t *product, int *quotient, int *distance,
               int n)
  {
      for (int i = 0; i < n; i++) {
          int x = a[i], y = b[i], scaled = (x * y + 0x4000) >> 15;
          product[i] = scaled > INT16_MAX ? INT16_MAX : scaled;
          if (y == 0)
              quotient[i] = x < 0 ? INT16_MIN : INT16_MAX;
          else
              quotient[i] = (x - (x % y + y) % y) / y;
          distance[i] = x == -9999 || y == -9999 ? -1 : abs(x - y);
      }
  }
port.cu: |
  #include <cstdint>

  __global__ void combine(const int16_t *a, const int16_t *b, int16_t *product, int *quotient,
                          int *distance, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n)
          return;
      int x = a[i], y = b[i];
      int scaled = (x * y + 0x4000) >> 15;
      product[i] = min(scaled, 32767);
      if (y != 0) {
          bool round_down = (x ^ y) < 0 && x % y != 0;
          quotient[i] = x / y - round_down;
      } else {
          quotient[i] = x < 0 ? -32768 : 32767;
      }
      bool missing = x == -9999 || y == -9999;
      distance[i] = missing ? -1 : abs(x - y);
  }
slips:
  product-not-saturated:
    kind: range end
    edit: ["min(scaled, 32767)", "scaled"]
    witness: {draws: {a: {0: -32768}, b: {0: -32768}}}
  halves-round-down:
    kind: integer
    edit: ["0x4000", "0x3fff"]
    witness: {draws: {a: {0: 128}, b: {0: 128}}}
  exact-quotients-lowered:
    kind: integer
    edit: [" && x % y != 0", ""]
    witness: {draws: {a: {0: -600}, b: {0: 200}}}
  zero-by-zero:
    kind: two at once
    edit: ["x < 0 ? -32768 : 32767", "x > 0 ? 32767 : -32768"]
    witness: {draws: {a: {0: 0}, b: {0: 0}}}
  second-mark-untested:
    kind: integer
    edit: [" || y == -9999", ""]
    witness: {draws: {b: {0: -9999}}}
  both-marks-needed:
    kind: integer
    edit: ["x == -9999 || y", "x == -9999 && y"]
    witness: {draws: {a: {0: -9999}}}
