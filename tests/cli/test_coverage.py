"""Coverage of real sources, against what their comments say.

After "//:" or "!:" a line says that it is `absent` from the count, `never` run, or `run` with no
branch; or else, for each of its conditions, the directions that are taken. Any other line of a
case must be absent or run, with no branch.
"""

import json
import re
import shutil
import unittest
from itertools import groupby

import jsonschema
from command import EMULATED, ROOT, CommandTest

HERE = ROOT / "tests/cli/covered"


def said_of(directions):
    taken = [direction["outcome"] for direction in directions if direction["visited"]]
    if len(taken) == len(directions):
        return "both"
    return "one way" if taken in (["first"], ["second"]) else " ".join(taken)


def found_in(file):
    found = {line["line"]: "run" if line["visited"] else "never" for line in file["lines"]}
    for number, directions in groupby(file["directions"], lambda direction: direction["line"]):
        branches = groupby(directions, lambda direction: direction["branch"])
        if found[number] == "run":
            found[number] = ", ".join(said_of(list(branch)) for _, branch in branches)
    return found


class Sources(CommandTest):
    maxDiff = None

    def setUp(self):
        super().setUp()
        shutil.copytree(HERE, self.folder, dirs_exist_ok=True)

    def assert_as_commented(self, side, name, instead=None):
        self.assertEqual([file["file"] for file in side["files"]], [name])
        self.assertNotIn("partial", side)
        found, wrong = found_in(side["files"][0]), []
        for number, text in enumerate((HERE / name).read_text().splitlines(), 1):
            comment = re.search(r"(?://|!): (.*)", text)
            wanted = [comment[1]] if comment else ["absent", "run"]
            for start, said in (instead or {}).items():
                wanted = [said] if text.strip().startswith(start) else wanted
            if found.get(number, "absent") not in wanted:
                wrong.append(f"{name}:{number}: {found.get(number, 'absent')}: {text.strip()}")
        self.assertEqual(wrong, [])

    def test_a_case_counts_what_its_run_blocks_can_reach(self):
        (case,) = self.cases(0, "check", ".", *EMULATED)
        self.assertEqual((case["verdict"], case["warnings"]), ("pass", []))
        with self.subTest("port"):
            self.assert_as_commented(case["coverage"]["port"], "port.cu")
        with self.subTest("original"):
            self.assert_as_commented(case["coverage"]["original"], "original.cpp")

    def test_a_whole_program_counts_all_that_is_linked(self):
        (case,) = self.cases(0, "run", "port.cu", "--original", "original.f90", *EMULATED)
        beyond_the_case = {
            "__global__ void another_cases": "never",
            "y[0] = 1;": "never",
            "int main": "run",
            "for (int i": "both",
            "if (sum < 0)": "false",
            "another_cases<<<": "never",
        }
        with self.subTest("port"):
            self.assert_as_commented(case["coverage"]["port"], "port.cu", beyond_the_case)
        with self.subTest("original"):
            self.assert_as_commented(case["coverage"]["original"], "original.f90")

    def test_a_run_that_a_fault_ends_claims_nothing_of_the_rest(self):
        done = self.ulpgate(3, "check", ".", *EMULATED, "--set", "mode=-1", "-v", "--lcov", "out")
        self.assertRegex(done.stdout, r"of the port: at least .*\(a fault ended the run\)")
        self.assertRegex(done.stdout, r"port.cu:\d+-\d+ +not seen run")
        self.assertNotRegex(done.stdout, r"port.cu:[-\d]+ +never")
        self.assertIn("TN:ulpgate_partial\n", (self.folder / "out").read_text())

    def test_a_sample_of_blocks_says_that_it_is_one(self):
        with (self.folder / "case.yaml").open("a") as text:
            text.write("small: {n: 32}\n")
        (case,) = self.cases(0, "check", ".", *EMULATED, "--set", "n=1048576")
        self.assertEqual(case["coverage"]["port"]["partial"], "only a sample of the blocks was run")

    def test_an_original_that_needs_no_reference_is_counted_too(self):
        self.add_case(
            "whole", ("type: float", "type: int"), ("uniform(1, 2)", "i"), ("{ulp: 4}", "{}")
        )
        folder = self.folder / "whole"
        for name in "port.cu", "original.c":
            (folder / name).write_text((folder / name).read_text().replace("float", "int"))
        text = (folder / "case.yaml").read_text()
        (folder / "case.yaml").write_text(text.replace("1.1f", "3").replace("0.0f", "0"))
        (case,) = self.cases(0, "check", "whole", *EMULATED)
        self.assertEqual(case["precision"], 0)
        self.assertEqual(case["coverage"]["original"]["directions"], {"visited": 2, "total": 2})


class Gate(CommandTest):
    def setUp(self):
        super().setUp()
        self.add_case("ragged")
        self.add_case("whole", ("n: 100", "n: 96"))

    def test_only_the_option_makes_unvisited_code_fail(self):
        done = self.ulpgate(0, "check", "whole", *EMULATED, "--json", "stored.json")
        self.assertIn("That leaves out 1 branch direction that no run visited.", done.stdout)
        self.assertRegex(done.stdout, r"port.cu:4 +never false \| if \(i < n\)")
        self.ulpgate(0, "check", "ragged", *EMULATED, "--min-coverage", "100")
        self.ulpgate(0, "report", "stored.json", "--min-coverage", "50%")
        (case,) = self.cases(1, "report", "stored.json", "--min-coverage", "50.1")
        self.assertEqual((case["verdict"], case["status"]), ("pass", 1))
        self.assertEqual([each["cause"] for each in case["regressions"]], ["min-coverage"])
        jsonschema.validate(
            {"format": 1, "cases": [case]},
            json.loads((ROOT / "reports/result.schema.json").read_text()),
        )
        done = self.ulpgate(2, "report", "stored.json", "--min-coverage", "101")
        self.assertIn("takes a number from 0 to 100", done.stderr)

    def test_lcov_is_made_of_stored_results_too(self):
        done = self.ulpgate(0, "check", ".", *EMULATED, "--json", "all.json", "--lcov", "-")
        self.assertIn("SF:whole/port.cu\nBRDA:4,0,0,0\nBRDA:4,0,1,1\nBRF:2\nBRH:1\n", done.stdout)
        self.assertEqual(self.ulpgate(0, "report", "all.json", "--lcov", "-").stdout, done.stdout)


if __name__ == "__main__":
    unittest.main()
