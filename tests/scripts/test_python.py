"""tests/python picks an interpreter by its modules, and skips only outside CI."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LAUNCHER = Path(os.environ["ULPGATE_SOURCE"], "tests/python")


class Choice(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "test.py").write_text("import beside, sys\nprint(sys.argv[1:])\n")
        (self.folder / "beside.py").write_text("from rare_module import *\n")

    def launch(self, **environment):
        command = [sys.executable, LAUNCHER, self.folder / "test.py", "word"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout.strip()

    def test_a_python_further_down_the_path_serves_if_it_has_the_module(self):
        other = self.folder / "other"
        other.mkdir()
        (other / "rare_module.py").touch()
        (other / "python3").write_text(f'#!/bin/sh\nPYTHONPATH={other} exec {sys.executable} "$@"')
        (other / "python3").chmod(0o755)
        self.assertEqual(self.launch(PATH=f"/usr/bin:{other}"), (0, "['word']"))

    def test_a_missing_module_is_a_skip_or_in_ci_a_failure(self):
        says = "no python3 has all of these modules: rare_module"
        self.assertEqual(self.launch(), (77, says))
        self.assertEqual(self.launch(ULPGATE_REQUIRE_MODULES="1"), (1, says))


if __name__ == "__main__":
    unittest.main()
