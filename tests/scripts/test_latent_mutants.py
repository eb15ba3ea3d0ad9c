"""scripts/latent_mutants.py scores a slice of its family, and fails in each way that it should."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import yaml
from latent import family

SCRIPT = Path(os.environ["ULPGATE_SOURCE"], "scripts/latent_mutants.py")
MUTANT, FAITHFUL = "max-pool-last-maximum", "max-pool-faithful"
# Stands in for ulpgate. A check is known by the name of its report, and passes unless listed.
STAND_IN = """#!{python}
import json, pathlib, sys
report = pathlib.Path(sys.argv[-1])
result = {{"verdict": "bug" if report.stem in {bugs} else "pass"}}
result["findings"] = [{{"cause": "logic", "file": "port.cu", "line": {line}}}]
result["search"] = {{"witnesses": [{{"file": "found.yaml"}}]}}
report.write_text(json.dumps({{"cases": [result]}}))
"""


class Family(unittest.TestCase):
    def test_there_are_100_different_mutants(self):
        mutants = {tuple(port.texts.values()) for port in family.ports() if port.slip}
        self.assertGreaterEqual(len(mutants), 100)

    def test_a_mutant_is_written_as_a_case_with_its_witness(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()), "case")
        next(port for port in family.ports() if port.name == MUTANT).write(folder)
        self.assertIn("in[y * w + x] >= best", (folder / "port.cu").read_text())
        witness = yaml.safe_load((folder / "known.witness.yaml").read_text())
        self.assertEqual((witness["case"], witness["draws"]), ("case.yaml", {"in": {"0..1": 7.0}}))

    def test_a_slip_is_on_the_line_of_its_edit(self):
        texts = {"port.cu": "a\nb\n", "case.yaml": "c\nd\ne\n"}
        row = {"kind": "zero", "edit": ["e", "f"], "also": ["c"], "witness": {}}
        port = family.mutant("name", texts, row)
        self.assertEqual(port.texts, {"port.cu": "a\nb\n", "case.yaml": "c\nd\nf\n"})
        self.assertEqual((port.slip.file, port.slip.lines), ("case.yaml", [3, 1]))

    def test_the_statement_under_a_wrong_guard_may_take_the_blame(self):
        row = {"kind": "tie", "edit": ["<", "<="], "witness": {}}
        for text, lines in ("if (a < b)\n    c();\n", [1, 2]), ("if (a < b) c();\nd();\n", [1]):
            self.assertEqual(family.mutant("name", {"port.cu": text}, row).slip.lines, lines)

    def test_an_edit_must_have_one_place(self):
        with self.assertRaisesRegex(ValueError, "name: 'a' occurs 2 times"):
            family.mutant("name", {"port.cu": "a a"}, {"kind": "zero", "edit": ["a", "b"]})


class Score(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def score(self, status, ulpgate, *names):
        report = self.folder / "trials.json"
        command = [sys.executable, "-B", SCRIPT, "--ulpgate", ulpgate, "--json", report]
        command += ["--jobs", "1", "--seconds", "60", *(f"--only={name}" for name in names)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout, json.loads(report.read_text())["trials"]

    def stand_in(self, *bugs, line=13):
        path = self.folder / "ulpgate"
        path.write_text(STAND_IN.format(python=sys.executable, bugs=bugs, line=line))
        path.chmod(0o755)
        return path

    def test_the_search_finds_a_tie_and_an_odd_width_that_reseeding_does_not(self):
        _, trials = self.score(0, os.environ["ULPGATE"], MUTANT, "max-pool-window-wraps-round")
        finds = [(trial["found"], trial["found_by_reseeding"]) for trial in trials]
        self.assertEqual(finds, [(True, False)] * 2)

    def test_each_wrong_answer_fails_and_is_named(self):
        for name, bugs, says in (
            (MUTANT, ("own", "known", "search", "replay"), "mislabelled: its own input"),
            (MUTANT, ("search", "replay"), "mislabelled: its known witness"),
            (MUTANT, ("known",), "missed (pass): port.cu:13"),
            (MUTANT, ("known", "search"), "not replayed"),
            (FAITHFUL, ("search", "replay"), "false bug"),
        ):
            with self.subTest(says):
                self.assertIn(f"{name}: {says}", self.score(1, self.stand_in(*bugs), name)[0])

    def test_the_table_counts_reseeding_and_lines(self):
        printed, _ = self.score(0, self.stand_in("known", "search", "replay", "reseeded"), MUTANT)
        self.assertRegex(printed, r"all +1 +1 +1 +1 of 1")
        printed, _ = self.score(0, self.stand_in("known", "search", "replay", line=12), MUTANT)
        self.assertRegex(printed, r"all +1 +1 +0 +0 of 1")
        self.assertIn("wrong line: port.cu:12, not port.cu:13", printed)


if __name__ == "__main__":
    unittest.main()
