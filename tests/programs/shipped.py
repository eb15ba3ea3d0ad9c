"""Each program in examples/programs gets the verdict and cause that its README gives, at the line
that a `<--` comment marks. Uses a GPU where there is one."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["ULPGATE_SOURCE"])
PROGRAMS = SOURCE / "examples/programs"
STATUSES = {"pass": 0, "drift": 1, "bug": 3}


def has_plugin_headers():
    folder = subprocess.check_output(["gcc", "-print-file-name=plugin"], text=True).strip()
    return Path(folder, "include/gcc-plugin.h").exists()


def rows():
    """Of the README's table: folder, arguments, what is printed, and the verdict's cell."""
    folder = None
    for line in (PROGRAMS / "README.md").read_text().splitlines():
        if "`ulpgate " in line:
            _, named, command, printed, verdict, *_ = (cell.strip() for cell in line.split("|"))
            folder = named.strip("`") or folder
            yield folder, command.strip("`").split()[1:], printed, verdict


@unittest.skipUnless(has_plugin_headers(), "needs gcc's plugin headers")
class Shipped(unittest.TestCase):
    def ulpgate(self, folder, words, status):
        command = [os.environ["ULPGATE"], *words]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def check_row(self, folder, words, printed, cell):
        if any(word.endswith(".f90") for word in words) and not shutil.which("gfortran"):
            self.skipTest("needs gfortran")
        verdict, *cause = re.findall(r"`(.+?)`", cell)
        before = set(folder.iterdir())
        report = self.ulpgate(folder, ["run", "--json", "-", *words[1:]], STATUSES[verdict])
        (result,) = json.loads(report)["cases"]
        self.assertEqual(set(folder.iterdir()), before)
        self.assertEqual(result["verdict"], verdict)
        self.assertEqual([finding["cause"] for finding in result["findings"][:1]], cause)
        self.assertEqual(bool(result["warnings"]), "warning" in cell, result["warnings"])
        # An emulated run is stopped at a bad access, before it prints.
        if printed and cause != ["out-of-bounds"]:
            self.assertIn(printed, result["ending"])
        return result["findings"][0] if cause else None

    def findings_in(self, folder):
        findings = []
        for name, words, printed, cell in rows():
            if name == folder.name and words[0] == "build":
                self.ulpgate(folder, words, 0)
            elif name == folder.name:
                with self.subTest(" ".join(words)):
                    findings.append(self.check_row(folder, words, printed, cell))
        self.assertGreater(len(findings), 1)
        return [(Path(found["file"]).name, found["line"]) for found in findings if found]

    def assert_blames_marked_lines(self, name):
        marked = [
            (path.name, number)
            for path in (PROGRAMS / name).glob("*.cu")
            for number, line in enumerate(path.read_text().splitlines(), 1)
            if "<--" in line
        ]
        self.assertEqual(self.findings_in(PROGRAMS / name), marked)

    def test_euler_step(self):
        self.assert_blames_marked_lines("euler-step")

    def test_vector_add(self):
        self.assert_blames_marked_lines("vector-add")

    def test_reciprocal(self):
        self.assert_blames_marked_lines("reciprocal")

    def test_wave(self):
        self.assert_blames_marked_lines("wave")

    def test_flash_in_float_loses_most_in_its_powers(self):
        top = Path(tempfile.mkdtemp(prefix="ulpgate-test-"))
        self.addCleanup(shutil.rmtree, top)
        built = shutil.ignore_patterns("*.o", "flash", "flash-float")
        folder = shutil.copytree(PROGRAMS / "flash", top / "examples/programs/flash", ignore=built)
        (top / "cases").symlink_to(SOURCE / "cases")
        ((file, line),) = self.findings_in(folder)
        lines = (SOURCE / "cases/flash/port" / file).read_text().splitlines()
        self.assertEqual((file, lines[line - 1].strip()), ("helmholtz.cuh", "x *= x;"))


if __name__ == "__main__":
    unittest.main()
