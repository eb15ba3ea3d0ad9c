"""ulpgate init writes a case that runs as it stands."""

import unittest

from command import EMULATED, CommandTest

PORT = """
#include "real.h"
struct Body { float x, mass; int id; };
__global__ void clear(int *flags) { flags[threadIdx.x] = 0; }
template <class T>
__global__ void scale_kernel(T *d_out, const real *__restrict__ d_in, const Body *bodies,
                             T factor, unsigned rows, unsigned cols) {
    unsigned r = blockIdx.x * blockDim.x + threadIdx.x, c = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < rows && c < cols)
        d_out[r * cols + c] = factor * d_in[r * cols + c] - bodies[r].mass;
}
"""
ORIGINAL = """
typedef struct { float x, mass; int id; } body;
void unrelated(int *flags, int n) { flags[0] = n; }
void scale(int rows, int cols, double factor, const double *in, double *result, const body *b) {
    for (int k = 0; k < rows * cols; k++)
        result[k] = factor * in[k] - b[k / cols].mass;
}
"""
SUM = """
__global__ void add(float *total, const float2 *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(total, v[i].x + v[i].y);
}
float add_cpu(const float *v, int n) {
    float total = 0;
    for (int i = 0; i < 2 * n; i++) total += v[i];
    return total;
}
"""


class InitTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "include").mkdir()
        (self.folder / "include/real.h").write_text("typedef float real;\n")
        (self.folder / "port.cu").write_text(PORT)
        (self.folder / "original.c").write_text(ORIGINAL)

    def test_the_draft_pairs_the_two_sides_and_passes(self):
        self.ulpgate(0, "init", "port.cu", "original.c", "--flags=-Iinclude", "-o", "a/case.yaml")
        draft = (self.folder / "a/case.yaml").read_text()
        self.assertIn("scale(rows, cols, factor, d_in, d_out, (const body *)bodies);", draft)
        self.assertIn("d_out: {type: float, original_type: double, count: rows * cols}", draft)
        self.assertIn("# Not launched here: clear", draft)
        self.assertEqual(self.cases(0, "check", "a", *EMULATED)[0]["verdict"], "pass")

    def test_a_returned_value_is_compared_with_the_kernels_output(self):
        (self.folder / "sum.cu").write_text(SUM)
        draft = self.ulpgate(0, "init", "sum.cu", "sum.cu", "-o", "-").stdout
        self.assertIn("total: {type: float, count: 1, fill: 0}", draft)
        self.assertIn("v: {type: float, count: 2 * n, fill:", draft)
        self.assertIn("total[0] = add_cpu(v, n);", draft)

    def test_a_case_is_never_replaced(self):
        (self.folder / "case.yaml").write_text("mine")
        self.assertIn("exists", self.ulpgate(2, "init", "port.cu").stderr)
        self.assertEqual((self.folder / "case.yaml").read_text(), "mine")

    def test_mistakes_are_named_and_leave_no_file(self):
        self.assertIn("port.cu:2", self.ulpgate(2, "init", "port.cu").stderr)
        wrong = self.ulpgate(2, "init", "port.cu", "--flags=-Iinclude", "--kernel", "scale")
        self.assertIn("it has clear, scale_kernel", wrong.stderr)
        self.assertIn("absent.cu", self.ulpgate(2, "init", "absent.cu").stderr)
        self.assertFalse((self.folder / "case.yaml").exists())


if __name__ == "__main__":
    unittest.main()
