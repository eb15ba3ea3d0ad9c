case.yaml: |
  description: Black-Scholes calls, worth nothing once the spot has reached a barrier.
  params: {n: 64, rate: 0.03}
  buffers:
    spot:    {type: double, count: n, fill: "uniform(50, 150)"}
    strike:  {type: double, count: n, fill: "uniform(50, 150)"}
    barrier: {type: double, count: n, fill: "uniform(120, 300)"}
    years:   {type: double, count: n, fill: "uniform(0, 2)"}
    vol:     {type: double, count: n, fill: "uniform(0, 0.6)"}
    price:   {type: double, count: n}
  port:
    source: port.cu
    run: calls<<<(n + 31) / 32, 32>>>(spot, strike, barrier, years, vol, price, rate, n);
  original:
    source: original.c
    run: calls(spot, strike, barrier, years, vol, price, rate, n);
  check:
    price: {abs: 1.0e-10}
original.c: |
  #include <math.h>

  static double cdf(double d)
  {
      return 0.5 * erfc(-d / sqrt(2.0));
  }

  void calls(const double *spot, const double *strike, const double *barrier, const double *years,
             const double *vol, double *price, double rate, int n)
  {
      for (int i = 0; i < n; i++) {
          double owed = strike[i] * exp(-rate * years[i]), spread = vol[i] * sqrt(years[i]);
          if (spot[i] >= barrier[i]) {
              price[i] = 0.0;
          } else if (spread == 0.0) {
              price[i] = fmax(spot[i] - owed, 0.0);
          } else {
              double d = log(spot[i] / owed) / spread + 0.5 * spread;
              price[i] = spot[i] * cdf(d) - owed * cdf(d - spread);
          }
      }
  }
port.cu: |
  __device__ double cdf(double d)
  {
      return 0.5 * erfc(-d / sqrt(2.0));
  }

  __global__ void calls(const double *spot, const double *strike, const double *barrier,
                        const double *years, const double *vol, double *price, double rate, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n)
          return;
      double s = spot[i], owed = strike[i] * exp(-rate * years[i]);
      double spread = vol[i] * sqrt(years[i]), value;
      if (spread > 0.0) {
          double d = log(s / owed) / spread + 0.5 * spread;
          value = s * cdf(d) - owed * cdf(d - spread);
      } else {
          value = fmax(s - owed, 0.0);
      }
      price[i] = s < barrier[i] ? value : 0.0;
  }
slips:
  touching-the-barrier:
    kind: tie
    edit: ["s < barrier[i]", "s <= barrier[i]"]
    witness: {draws: {spot: {0: 130.0}, barrier: {0: 130.0}, strike: {0: 100.0}}}
  certain-value-undiscounted:
    kind: zero
    edit: ["fmax(s - owed, 0.0)", "fmax(s - strike[i], 0.0)"]
    witness: {draws: {vol: {0: 0.0}, years: {0: 1.0}, spot: {0: 110.0}, strike: {0: 100.0}}}
  expired-below-zero:
    kind: zero
    edit: ["fmax(s - owed, 0.0)", "s - owed"]
    witness: {draws: {years: {0: 0.0}, spot: {0: 90.0}, strike: {0: 100.0}}}
  expires-at-the-money:
    kind: two at once
    edit: ["spread > 0.0", "vol[i] > 0.0"]
    also: ["log(s / owed)"]
    witness: {draws: {years: {0: 0.0}, spot: {0: 100.0}, strike: {0: 100.0}}}
  guard-lets-one-more-in:
    kind: remainder
    edit: ["i >= n", "i > n"]
    witness: {set: {n: 65}}
