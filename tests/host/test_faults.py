"""Faults of host code in C, C++ and Fortran, and correct code that looks like them."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

DATA = Path(__file__).resolve().parent / "data"
SOURCES = ["main.cu", "plain.c", "arrays.f90"]
BLOCK = r"of the memory allocated at \w+\.\w+:\d+ is"


class Faults(unittest.TestCase):
    def run_with(self, what):
        with tempfile.TemporaryDirectory() as scratch:
            report = Path(scratch, "result.json")
            command = [os.environ["ULPGATE"], "run", "--device", "emulated", "--json", report]
            subprocess.run([*command, *SOURCES, "--", what], cwd=DATA, stdout=subprocess.DEVNULL)
            (result,) = json.loads(report.read_text())["cases"]
        for said in result.get("findings", []):
            if "install the package" in said["message"]:
                self.skipTest(said["message"])
        return result

    def assert_found(self, cause, **messages):
        for what, message in messages.items():
            with self.subTest(what):
                result = self.run_with(what)
                self.assertEqual(result["verdict"], "bug", result.get("findings"))
                (finding,) = result["findings"]
                self.assertEqual(finding["cause"], cause, finding)
                self.assertRegex(finding["message"], message)
                lines = (DATA / Path(finding["file"]).name).read_text().splitlines()
                self.assertIn(what, re.findall(r" \[(\w+)\]", lines[finding["line"] - 1]), finding)

    def test_correct_code_passes(self):
        result = self.run_with("correct")
        self.assertEqual((result["verdict"], result.get("exit_status")), ("pass", 0), result)

    def test_overruns_of_variables_have_their_names(self):
        self.assert_found(
            "out-of-bounds",
            local=r"local\[8\] is written, but local has only 8 elements",
            passed=r"local\[8\] is read",
            swapped=r"local\[8\] is read",
            varying=r"varying\[10\] is written, but varying has only 10 elements",
            alloca=r"-1.* is written",
            static=r"counts\[4\] is read",
            memcpy=r"local\[8\] is written",
            dummy=r"fixed\[6\] is written",
            **{"global": r"table\[10\] is written, but table has only 6 elements"},
        )

    def test_overruns_of_the_heap_are_found_at_any_width_and_distance(self):
        self.assert_found(
            "out-of-bounds",
            row=f"element 11005 {BLOCK} written, but it has only 10000 elements",
            byte=f"element 10 {BLOCK} written",
            memset=f"element 10 {BLOCK} written",
            too_long_a_name=f"element 10 {BLOCK} written",
            vector=f"element 10 {BLOCK} written",
            algorithm=f"element 10 {BLOCK} written",
            allocated=f"element 100 {BLOCK} written",
        )

    def test_pointers_to_nothing_are_found(self):
        self.assert_found(
            "out-of-bounds",
            freed=f"element 3 {BLOCK} read after it was freed",
            grown="after it was freed",
            twice="freed a second time",
            inside="no allocation starts at",
            variable="no allocation starts at",
            null="written through a null pointer",
        )

    def test_unwritten_data_is_found_once_it_matters(self):
        self.assert_found(
            "uninitialised",
            scalar="used here before it is set, and the value then decides a branch",
            array=r"local\[2\] is read before anything writes it",
            accumulated=f"element 3 {BLOCK} read before .* output",
            huge="element 83886080 ",
            regrown="element 10 ",
            new="element 2 ",
            unset="element 1 ",
            uploaded=r"x\[0\] is read before",
            index="through an index that nothing has set",
            pointer="through a pointer that nothing has set",
        )

    def test_code_that_cannot_end_well_has_its_line(self):
        self.assert_found("hang", stuck="never ends")
        self.assert_found("stack", recursion="has not ended")
        self.assert_found("logic", division="divides an integer by zero")


if __name__ == "__main__":
    unittest.main()
