"""ulpgate init writes the case that it saw, and marks what it only guesses."""

import shutil
import struct
import unittest

from command import EMULATED, ROOT, CommandTest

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
FADE = """
void decay_cpu(double rate, double *y, int n) { while (n--) y[n] *= 1 - rate; }
int main(void) { return 0; }
"""


def without_guesses(draft):
    return "".join(line for line in draft.splitlines(True) if not line.lstrip().startswith('- "'))


class WatchedTest(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "tests/cli/watched.cu", self.folder)

    def draft(self, *words):
        self.ulpgate(0, "init", "watched.cu", *words, input="")
        return (self.folder / "case.yaml").read_text()

    def floats(self, name, count):
        return struct.unpack(f"{count}f", (self.folder / name).read_bytes()[-4 * count :])

    def test_the_case_is_the_launch_and_the_call_that_were_seen(self):
        (self.folder / "values.npy").write_text("mine")
        draft = self.draft("--", "20")
        for line in [
            "gain: 0.1\n",
            'values: {type: float, original_type: double, count: 22, file: "values-2.npy"} # read',
            "d_out: {type: float, original_type: double, count: 20} # written",
            "position_z: {type: float, fill: 1.0f}",
            "The first of 2 launches of smooth",
            "Field field = {values + 1, d_out, (unsigned)size};",
            "cudaMemcpyToSymbol(stencil::weights, weights_values, 12, 0,",
            "stencil::smooth<double, 16><<<2, 16, 64>>>(field, (const Body *)bodies, gain);",
            "smooth_cpu(d_out, values + 1, weights_values, (const Body *)bodies, size, gain);",
        ]:
            self.assertIn(line, draft)
        self.assertEqual((self.folder / "values.npy").read_text(), "mine")
        self.assertEqual(self.floats("values-2.npy", 22)[1:6:4], (1 / 4, 1 / 8))
        self.assertEqual(self.floats("weights_values.npy", 3)[2], 0.25)
        case = self.cases(0, "check", ".", *EMULATED)[0]
        self.assertEqual((case["verdict"], case["logic_compared"]), ("pass", True))

    def test_a_variable_that_the_kernel_writes_meets_a_returned_value(self):
        draft = self.draft("--kernel", "add_up", "--", "5")
        self.assertIn("cudaMemcpyFromSymbol(total_values, total, 4, 0,", draft)
        self.assertIn("total_values[0] = add_up_cpu(x, n);", draft)
        self.assertIn("  n: 7\n", draft)
        self.assertNotIn("confirm", draft)

    def test_a_function_that_does_more_than_the_launch_is_a_guess(self):
        draft = self.draft("--kernel", "decay", "--function", "decay_cpu", "--", "5")
        self.assertIn("in the run they differed by 67%", draft)
        self.assertIn("sets the global variables that decay_cpu reads", draft)
        finding = self.cases(2, "check", ".", *EMULATED)[0]["findings"][0]
        self.assertIn("(1 of 2): confirm that decay_cpu should give", finding["message"])
        self.assertIn("differed by 67%", draft.splitlines()[finding["line"] - 1])

    def test_outputs_that_differ_by_more_than_rounding_are_a_guess(self):
        draft = self.draft("--kernel", "offset", "--function", "offset_roughly", "--", "5")
        self.assertIn("in the run they differed by 0.036%", draft)

    def test_a_function_is_given_its_vectors_and_structs(self):
        for function, line in [
            ("offset_vectors", "std::copy(y_vector.begin(), y_vector.end(), y);"),
            ("offset_pointed", "Line line = {x, y, count2, (double)shift};"),
        ]:
            with self.subTest(function):
                draft = self.draft("--kernel", "offset", "--function", function, "--", "5")
                self.assertIn(line, draft)
                case = self.cases(0, "check", ".", *EMULATED)[0]
                self.assertEqual((case["verdict"], case["logic_compared"]), ("pass", True))
                (self.folder / "case.yaml").unlink()

    def test_a_struct_may_be_passed_by_value(self):
        draft = self.draft("--kernel", "offset", "--function", "offset_copied", "--", "5")
        self.assertIn("(double)shift};\n    offset_copied(line);", draft)
        self.assertNotIn("confirm", draft)

    def test_a_function_that_moves_its_vector_is_not_taken_as_seen(self):
        draft = self.draft("--kernel", "offset", "--function", "offset_growing", "--", "5")
        self.assertNotIn("As the program called it", draft)

    def test_a_rounded_input_of_one_side_alone_is_a_guess(self):
        draft = self.draft("--kernel", "shrink", "--", "5")
        self.assertIn("shrink_cpu(y, divisor, n);", draft)
        self.assertIn("what only one side reads (inverse, divisor)", draft)

    def test_an_original_that_the_program_never_calls_is_matched_as_a_guess(self):
        (self.folder / "fade.c").write_text(FADE)
        draft = self.draft("fade.c", "--", "5")
        self.assertIn("decay<<<1, 7>>>(y, rate);", draft)
        self.assertIn("decay_cpu(rate, y, /* int n */ 0);", draft)
        self.assertIn("y: {type: float, original_type: double, count: 7, file:", draft)
        self.assertIn("matched by name and order", draft)
        self.assertIn("that the call gives n a value", draft)

    def test_stored_pointers_and_the_order_of_atomics_are_guesses(self):
        draft = self.draft("--kernel", "gather", "--", "5")
        self.assertIn("reaches through stored pointers", draft)
        self.assertIn("`unordered: true`", draft)

    def test_a_run_with_no_launch_leaves_a_draft_of_guesses(self):
        draft = self.draft("--kernel", "decay")
        self.assertIn("never launches decay: it exits with status 2", draft)
        self.assertIn("that your program launches decay in this way", draft)

    def test_a_case_that_cannot_be_written_leaves_no_data(self):
        name = "a" * 250 + ".yaml"
        self.assertIn(
            "cannot write", self.ulpgate(2, "init", "watched.cu", "-o", name, "--", "5").stderr
        )
        self.assertEqual([path.name for path in self.folder.iterdir()], ["watched.cu"])


class UnwatchedTest(CommandTest):
    def setUp(self):
        super().setUp()
        (self.folder / "include").mkdir()
        (self.folder / "include/real.h").write_text("typedef float real;\n")
        (self.folder / "port.cu").write_text(PORT)
        (self.folder / "original.c").write_text(ORIGINAL)

    def test_the_draft_pairs_the_two_sides_and_passes_once_confirmed(self):
        self.ulpgate(0, "init", "port.cu", "original.c", "--flags=-Iinclude", "-o", "a/case.yaml")
        draft = (self.folder / "a/case.yaml").read_text()
        self.assertIn("scale(rows, cols, factor, d_in, d_out, (const body *)bodies);", draft)
        self.assertIn("d_out: {type: float, original_type: double, count: rows * cols}", draft)
        self.assertIn("# Not launched here: clear", draft)
        finding = self.cases(2, "check", "a", *EMULATED)[0]["findings"][0]
        self.assertIn("(1 of 3): confirm that the params, counts and fills", finding["message"])
        (self.folder / "a/case.yaml").write_text(without_guesses(draft))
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
