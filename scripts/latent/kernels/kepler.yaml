case.yaml: |
  description: Kepler's equation by three damped Newton steps.
  params: {n: 64}
  buffers:
    mean:    {type: double, count: n, fill: "uniform(-3, 3)"}
    ecc:     {type: double, count: n, fill: "fabs(normal(0, 0.16))"}
    anomaly: {type: double, count: n}
  port:
    source: port.cu
    run: kepler<<<(n + 63) / 64, 64>>>(mean, ecc, anomaly, n);
  original:
    source: original.c
    run: kepler(mean, ecc, anomaly, n);
  check:
    anomaly: {abs: 1.0e-12}
original.c: |
  #include <math.h>

  void kepler(const double *mean, const double *ecc, double *anomaly, int n)
  {
      for (int i = 0; i < n; i++) {
          double m = mean[i], e = ecc[i], a = m;
          if (e > 0.8)
              a = m < 0.0 ? -2.0 : 2.0;
          for (int k = 0; k < 3 && e != 0.0; k++) {
              double step = (a - e * sin(a) - m) / (1.0 - e * cos(a));
              a -= fmax(-1.0, fmin(step, 1.0));
          }
          anomaly[i] = a;
      }
  }
port.cu: |
  __global__ void kepler(const double *mean, const double *ecc, double *anomaly, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n)
          return;
      double m = mean[i], e = ecc[i];
      if (e == 0.0) {
          anomaly[i] = m;
          return;
      }
      double far = m < 0.0 ? -2.0 : 2.0;
      double a = e > 0.8 ? far : m;
      for (int k = 0; k < 3; k++) {
          double step = (a - e * sin(a) - m) / (1.0 - e * cos(a));
          if (fabs(step) > 1.0)
              step = copysign(1.0, step);
          a -= step;
      }
      anomaly[i] = a;
  }
slips:
  start-loses-its-sign:
    kind: rare branch
    edit: ["m < 0.0 ? -2.0 : 2.0", "2.0"]
    witness: {draws: {ecc: {0: 0.9}, mean: {0: -1.0}}}
  start-at-zero-anomaly:
    kind: two at once
    edit: ["m < 0.0 ? -2.0 : 2.0", "m > 0.0 ? 2.0 : -2.0"]
    witness: {draws: {ecc: {0: 0.9}, mean: {0: 0.0}}}
  switches-late:
    kind: threshold
    edit: ["e > 0.8", "e > 0.81"]
    witness: {draws: {ecc: {0: 0.805}, mean: {0: 0.3}}}
  damps-one-way:
    kind: computed
    edit: ["fabs(step) > 1.0", "step > 1.0"]
    witness: {draws: {ecc: {0: 0.79}, mean: {0: 0.66}}}
  circle-unwritten:
    kind: zero
    edit: ["anomaly[i] = m;", "/* a circle needs no steps */"]
    also: ["e == 0.0", "        return;\n    }"]
    witness: {draws: {ecc: {0: 0.0}}}
