case.yaml: |
  description: Capped cross-entropy, a warp to a row. A label of -1 is ignored.
  params: {rows: 2, classes: 512}
  buffers:
    logit: {type: float, count: rows * classes, fill: "normal(0, 2)"}
    label: {type: int, count: rows, fill: "randint(-1, classes)"}
    loss:  {type: float, count: rows}
  port:
    source: port.cu
    run: cross_entropy<<<rows, 32>>>(logit, label, loss, classes);
  original:
    source: original.c
    run: cross_entropy(logit, label, loss, rows, classes);
  check:
    loss: {abs: 1.0e-4}
original.c: |
  #include <math.h>

  void cross_entropy(const float *logit, const int *label, float *loss, int rows, int classes)
  {
      for (int r = 0; r < rows; r++) {
          loss[r] = 0.0f;
          if (label[r] < 0)
              continue;
          float sum = 0.0f;
          for (int c = 0; c < classes; c++)
              sum += expf(logit[r * classes + c]);
          loss[r] = fminf(logf(sum) - logit[r * classes + label[r]], 21.0f);
      }
  }
port.cu: |
  __global__ void cross_entropy(const float *logit, const int *label, float *loss, int classes)
  {
      const float *row = logit + blockIdx.x * classes;
      float sum = 0.0f;
      for (int c = threadIdx.x; c < classes; c += 32)
          sum += expf(row[c]);
      for (int d = 16; d > 0; d /= 2)
          sum += __shfl_xor_sync(0xffffffff, sum, d);
      if (threadIdx.x == 0) {
          int want = label[blockIdx.x];
          float nll = want >= 0 ? logf(sum) - row[want] : 0.0f;
          loss[blockIdx.x] = nll > 21.0f ? 21.0f : nll;
      }
  }
slips:
  whole-warps-only:
    kind: remainder
    edit: ["c < classes;", "c < classes / 32 * 32;"]
    witness: {set: {classes: 513}}
  label-zero-ignored:
    kind: integer
    edit: ["want >= 0", "want > 0"]
    witness: {draws: {label: {0: 0}}}
  other-ignored-label:
    kind: integer
    edit: ["want >= 0", "want != -100"]
    witness: {draws: {label: {0: -1}}}
  capped-loss-dropped:
    kind: computed
    edit: ["? 21.0f", "? 0.0f"]
    witness: {draws: {label: {0: 5}, logit: {5: -11.5, 6: 11.5}}}
