case.yaml: |
  description: A tax in bands, with a tapered allowance, a surcharge and a family credit.
  params: {n: 64}
  buffers:
    income:   {type: double, count: n, fill: "30000 * exp(normal(0, 0.3))"}
    children: {type: int, count: n, fill: "fabs(normal(0, 1.25))"}
    tax:      {type: double, count: n}
  port:
    source: port.cu
    run: assess<<<(n + 63) / 64, 64>>>(income, children, tax, n);
  original:
    source: original.c
    run: assess(income, children, tax, n);
  check:
    tax: {abs: 1.0e-8}
original.c: |
  #include <math.h>

  void assess(const double *income, const int *children, double *tax, int n)
  {
      for (int i = 0; i < n; i++) {
          double allowance = 8000.0;
          if (income[i] > 120000.0)
              allowance = fmax(0.0, allowance - 0.5 * (income[i] - 120000.0));
          double taxable = fmax(income[i] - allowance, 0.0);
          double due = 0.2 * fmin(taxable, 40000.0) + 0.4 * fmax(taxable - 40000.0, 0.0);
          if (taxable > 150270.0)
              due += 2500.0;
          if (children[i] >= 6 && income[i] < 110000.0)
              due -= 300.0 * children[i];
          tax[i] = due;
      }
  }
port.cu: |
  __global__ void assess(const double *income, const int *children, double *tax, int n)
  {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n)
          return;
      double gross = income[i];
      double lost = 0.5 * fmax(gross - 120000.0, 0.0);
      double allowance = fmax(8000.0 - lost, 0.0);
      double taxable = fmax(gross - allowance, 0.0);
      double due = taxable > 40000.0 ? 8000.0 + 0.4 * (taxable - 40000.0) : 0.2 * taxable;
      due += taxable > 150270.0 ? 2500.0 : 0.0;
      bool credited = children[i] >= 6 && gross < 110000.0;
      tax[i] = credited ? due - 300.0 * children[i] : due;
  }
slips:
  digits-exchanged:
    kind: threshold
    edit: ["150270.0", "150720.0"]
    witness: {draws: {income: {0: 1.6128}}}
  allowance-below-zero:
    kind: rare branch
    edit: ["fmax(8000.0 - lost, 0.0)", "8000.0 - lost"]
    witness: {draws: {income: {0: 1.6}}}
  tax-below-zero:
    kind: rare branch
    edit: ["fmax(gross - allowance, 0.0)", "gross - allowance"]
    witness: {draws: {income: {0: -1.6}}}
  sixth-child-uncounted:
    kind: integer
    edit: ["children[i] >= 6", "children[i] > 6"]
    witness: {draws: {children: {0: 6.5}}}
  credit-tested-on-taxable:
    kind: two at once
    edit: ["gross < 110000.0", "taxable < 110000.0"]
    witness: {draws: {children: {0: 6.5}, income: {0: 1.33}}}
