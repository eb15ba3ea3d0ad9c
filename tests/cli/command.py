"""Runs the built ulpgate in a temporary folder."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ULPGATE = os.environ["ULPGATE"]
STORED = ROOT / "tests/cli/stored.json"
EMULATED = ("--device", "emulated")


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="ulpgate-test-")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)

    def ulpgate(self, status, *words, launcher=(), **options):
        done = subprocess.run(
            [*launcher, ULPGATE, *words],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
            **options,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def cases(self, status, *words):
        return json.loads(self.ulpgate(status, *words, "--json", "-").stdout)["cases"]

    def add_case(self, name, *edits):
        """A copy of scale/, which the cache then has to compile only once."""
        text = (ROOT / "tests/cli/scale/case.yaml").read_text()
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new)
        shutil.copytree(ROOT / "tests/cli/scale", self.folder / name, dirs_exist_ok=True)
        (self.folder / name / "case.yaml").write_text(text)
