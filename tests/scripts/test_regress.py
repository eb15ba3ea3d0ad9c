"""scripts/regress.py is silent on equal programs, and names each way in which two can differ."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(os.environ["ULPGATE_SOURCE"])
SCALE = ROOT / "tests/cli/scale"


class Regress(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def program(self, name, script):
        """`script` is a shell's, in which `real` runs ulpgate."""
        path = self.folder / name
        path.write_text(f'#!/bin/sh\nreal() {{ "$ULPGATE" "$@"; }}\n{script}\n')
        path.chmod(0o755)
        return path

    def regress(self, status, new, *options, old='real "$@"', cases=SCALE):
        command = [sys.executable, "-B", ROOT / "scripts/regress.py", "--cases", cases, *options]
        command += ["--old", self.program("old", old), "--new", self.program("new", new)]
        command += ["--mutants", "0", "--rewrites", "0", "--work", self.folder / "work"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_a_program_equals_itself_and_the_release_checks_a_case_once(self):
        old = f'echo "$1" >>"{self.folder}/calls"; real "$@"'
        for _ in range(2):
            self.assertIn("0 of 1 cases differ", self.regress(0, 'real "$@"', old=old))
        self.assertEqual((self.folder / "calls").read_text().split().count("check"), 1)

    def test_each_difference_is_named(self):
        for new, named in [
            ('real "$@"; exit 1', "scale: exit: 0 -> 1"),
            ("exit 9", "scale: no result, and exit status 9"),
            ('real "$@" --seed 2', "scale: json.cases[0].outputs[0].gpu.mean_ulp: 0."),
            ('real "$@" | sed \'s/"seed": 1/&.0/\'', "json.cases[0].seed: 1 -> 1.0"),
            ('real "$@" | sed /toolkit/d', "' -> absent"),
            ('real "$@" | sed \'s/"quick"/&, "more"/\'', "tags[1]: absent -> 'more'"),
            ('real "$@"; [ "$1" = check ] || echo >>html', "scale: reports.html: "),
        ]:
            with self.subTest(new):
                self.assertIn(named, self.regress(1, new))

    def test_equal_failures_to_run_are_no_agreement(self):
        self.assertIn("wrote no result", self.regress(1, "exit 2", old="exit 2"))
        self.assertIn("but errors", self.regress(1, 'real "$@"', "--device", "gpu:999"))

    def test_a_fix_is_a_case_of_its_own_and_an_edit_is_checked_anew(self):
        cases = shutil.copytree(SCALE, self.folder / "scale")
        text = (cases / "case.yaml").read_text() + f"root: {SCALE}\n"
        (cases / "fixed.yaml").write_text(text)
        (cases / "case.yaml").write_text(text.replace("n: 100", "n: 200"))
        self.assertIn("1 bug, 1 pass", self.regress(0, 'real "$@"', cases=cases))
        self.assertIn(": 1 pass\n", self.regress(0, 'real "$@"', "--only", "*+fix", cases=cases))
        (cases / "case.yaml").write_text(text)
        self.assertIn(": 2 pass\n", self.regress(0, 'real "$@"', cases=cases))


if __name__ == "__main__":
    unittest.main()
