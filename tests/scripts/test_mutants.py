"""The slips of scripts/mutants.py are what their kinds say, and are found again in the case."""

import os
import tempfile
import unittest
from pathlib import Path

from mutation.slips import slips
from mutation.subject import load, place_of, write_case

CASES = Path(os.environ["ULPGATE_SOURCE"], "cases")


class Slips(unittest.TestCase):
    def edited_lines(self, case):
        """Each slip's kind, with the line that place_of() names in the case that is written."""
        subject = load(CASES / case)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for edit in slips(subject):
                text = edit.apply(subject.text)
                write_case(subject, text, folder)
                file, line = place_of(text, edit.start, folder)
                yield edit.kind, (folder / file).read_text().splitlines()[line - 1].strip()

    def test_a_kernels_bounds_guards_and_strides(self):
        wanted = {
            ("start a loop late", "for (int j = 1; j < TILE; j++)"),
            ("stop a loop early", "for (int j = 0; j < TILE - 1; j++)"),
            ("change a step", "for (int start = 0; start < k; start += 2 * TILE) {"),
            ("tighten a guard", "if (row < m && column < n - 1)"),
            ("use another stride", "c[row * m + column] = sum;"),
            ("use another axis", "int row = blockIdx.x * TILE + y;"),
            ("drop a term", "int row = blockIdx.y + y;"),
        }
        self.assertEqual(wanted - set(self.edited_lines("matrix-product/tiled-product")), set())

    def test_a_launch_in_a_run_block_of_several_lines(self):
        launch = "heat_step<<<(n) / 128, 128>>>(u, next, alpha, dt, dx, n);"
        self.assertIn(("round a grid down", launch), list(self.edited_lines("heat-step")))


if __name__ == "__main__":
    unittest.main()
