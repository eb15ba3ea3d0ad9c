"""Sides of a case whose host code runs natively."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

from checking import check

SOURCES = Path(__file__).resolve().parent / "twins"
LAUNCH = "scale<<<1, n>>>(y, x, by, n);"
FORTRAN = "by_value(y, x, by, n); if (flaw) tenth_(y, x, (int[]){n}, (int[]){flaw - 1});"


class Twins(unittest.TestCase):
    def check(self, want, port, original="original(flaw, y, k, x, by, n);", **params):
        """`want` is a verdict, with its cause after a slash. Returns the first finding."""
        on_host = port.startswith("wrapper")
        memory = "host" if on_host else "device"
        sources = ["original.f90", "kinds.f90"] if original == FORTRAN else "original.c"
        case = {
            "params": {"n": 10, "by": "0.1f", "fault": 0, "flaw": 0} | params,
            "buffers": {
                "x": {"type": "float", "count": "n", "fill": "uniform(1, 2)", "memory": memory},
                "y": {"type": "float", "count": "n", "memory": memory},
                "k": {"type": "int", "count": "n", "memory": memory},
            },
            "port": {"source": "port.cu", "run": port},
            "original": {"source": sources, "run": original},
            "limits": {"steps": 1000000},
            "check": {"y": {"ulp": 4}} | ({"k": {"ulp": 0}} if on_host else {}),
        }
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(SOURCES, Path(scratch, "case"))
            (folder / "case.yaml").write_text(json.dumps(case).replace('"0.1f"', "0.1f"))
            (result,) = check(folder, "--device", "emulated")[1].values()
        for said in result.get("findings", []) + result.get("warnings", []):
            if "install the package" in said["message"]:
                self.skipTest(said["message"])
        first = (result.get("findings") or [{}])[0]
        got = "/".join(filter(None, [result["verdict"], first.get("cause")]))
        self.assertEqual(got, want, first)
        return first

    def wrapper(self, want, **params):
        return self.check(want, "wrapper(fault, y, k, x, by, n);", **params)

    def assert_blamed(self, finding, mark):
        line = (SOURCES / Path(finding["file"]).name).read_text().splitlines()[finding["line"] - 1]
        self.assertTrue(line.endswith(f"[{mark}]"), finding)

    def test_a_wrapper_with_its_own_copies_passes(self):
        self.wrapper("pass")

    def test_unwritten_elements_are_followed_to_the_host(self):
        self.assertIn("y[9]", self.wrapper("bug/unwritten", fault=1)["message"])
        self.assert_blamed(self.wrapper("bug/uninitialised", fault=3), "staged")

    def test_a_failed_call_is_a_fault_of_the_runtime(self):
        self.assert_blamed(self.wrapper("bug/runtime", fault=2), "memset")

    def test_a_wrong_integer_is_traced_through_its_copy(self):
        self.assert_blamed(self.wrapper("bug/logic", fault=4), "numbers")

    def test_the_rounding_of_host_code_is_blamed(self):
        self.assert_blamed(self.wrapper("drift/rounding", fault=5), "sloppy")

    def test_a_last_copy_that_goes_the_wrong_way_is_blamed(self):
        self.assert_blamed(self.wrapper("bug/unwritten", fault=8), "swapped")
        self.assert_blamed(self.wrapper("bug/logic", fault=9), "swapped")

    def test_a_port_that_exits_has_no_result(self):
        self.assert_blamed(self.wrapper("bug/logic", fault=6), "exit")

    def test_an_int_that_wraps_on_the_host_is_blamed(self):
        notes = self.wrapper("bug/logic", fault=7)["notes"]
        (note,) = (each for each in notes if "overflows here" in each["text"])
        self.assert_blamed(note, "wraps")

    def test_run_may_use_and_free_the_devices_buffers(self):
        port = """cudaStream_t s; cudaStreamCreate(&s);
                  scale<<<1, n - 2, 0, s>>>(y, x, by, n);
                  y[n - 1] = 0; y[n - 1] = y[n - 1] + x[n - 1] * by;
                  if (!fault) y[n - 2] = x[n - 2] / 10;
                  cudaFree(x);"""
        self.check("pass", port)
        self.assertIn("y[8]", self.check("bug/unwritten", port, fault=1)["message"])

    def test_the_faults_of_an_original_are_found_at_their_lines(self):
        faults = [
            (1, "buffer", "x[10] is read"),
            (2, "block", "element 10"),
            (3, "block", "before"),
            (4, "byte", "element 1"),
            (5, "endless", "still in this loop after 1000000 turns"),
            (6, "asserts", "assert(fault != ASSERTS) fails"),
            (7, "aborts", "it calls abort"),
            (8, "crashes", "Segmentation fault"),
        ]
        for flaw, mark, words in faults:
            with self.subTest(flaw):
                finding = self.wrapper("undecided/reference", flaw=flaw)
                self.assert_blamed(finding, mark)
                self.assertIn(words, finding["message"])

    def test_an_original_may_be_in_fortran(self):
        self.check("pass", LAUNCH, FORTRAN)
        self.check("pass", LAUNCH, FORTRAN, flaw=1)
        self.assert_blamed(self.check("undecided/reference", LAUNCH, FORTRAN, flaw=2), "shifted")


if __name__ == "__main__":
    unittest.main()
