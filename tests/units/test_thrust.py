"""A program whose kernels are mostly Thrust's, checked whole. It is compiled once."""

import json
import os
import subprocess
import unittest
from pathlib import Path

SOURCE = Path(__file__).with_name("ranks.cu")


def line_of(words):
    return next(n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if words in line)


class Thrust(unittest.TestCase):
    def check(self, *arguments):
        command = [os.environ["ULPGATE"], "run", "--device", "emulated", "--json", "-", SOURCE]
        done = subprocess.run([*command, "--", *arguments], capture_output=True, check=False)
        (case,) = json.loads(done.stdout)["cases"]
        if "-plugin-dev" in case["reason"]:
            self.skipTest(case["reason"])
        return case

    def test_a_sort_by_bits_keeps_exact_values_and_work_in_place_is_no_race(self):
        case = self.check()
        self.assertEqual((case["verdict"], case["pairing"]), ("pass", "own-test"))
        self.assertEqual(case["findings"] + case["warnings"], [])
        (output,) = case["outputs"]
        self.assertEqual(output["count"], 1009)
        # The reference holds sevenths, of which a float is off by three at most.
        self.assertAlmostEqual(output["gpu"]["max_ulp"], 3 / 7)

    def test_a_fault_in_a_librarys_kernel_is_at_the_users_call(self):
        (finding,) = self.check("1")["findings"]
        self.assertEqual(finding["cause"], "out-of-bounds")
        self.assertEqual(Path(finding["file"]).name, SOURCE.name)
        self.assertEqual(finding["line"], line_of("thrust::unique("))


if __name__ == "__main__":
    unittest.main()
