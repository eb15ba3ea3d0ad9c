"""scripts/structure.py accepts a sound tree, and names each kind of fault."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(os.environ["ULPGATE_SOURCE"], "scripts/structure.py")
SOUND = {
    "base/a.h": "struct a { int x; };",
    "base/a.c": '#include "base/a.h"\n#include <stdio.h>\nstruct a *none; /* struct a { */',
    "base/b.h": '#include "base/a.h"',
    "base/c.h": '#include "base/b.h"\nstatic const char *text = "struct a {";',
    "reference/number/function.h": '#include "base/c.h"',
    "reference/ptx/p.h": '#include "reference/number/function.h"',
}


class Structure(unittest.TestCase):
    def faults(self, changes):
        with tempfile.TemporaryDirectory() as root:
            for name, text in (SOUND | changes).items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                Path(root, name).write_text(text + "\n")
            command = [sys.executable, SCRIPT, root]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, bool(done.stderr))
        return done.stderr.splitlines()

    def test_a_sound_tree_has_no_fault(self):
        self.assertEqual(self.faults({}), [])

    def test_an_include_against_the_direction_is_named_however_it_is_spelt(self):
        for header in '"reference/ptx/p.h"', '"../ptx/p.h"', "<reference/ptx/p.h>":
            wrong, circle = self.faults({"reference/number/m.c": f"\n#include {header}"})
            self.assertEqual(
                wrong, "reference/number/m.c:2: reference/number may not include reference/ptx/p.h"
            )
            self.assertIn("2 folders form a circle", circle)

    def test_a_new_folder_needs_a_row(self):
        (fault,) = self.faults({"reference/new/x.c": ""})
        self.assertIn("reference/new: this folder has no row", fault)

    def test_a_circle_through_a_c_file_is_named(self):
        (fault,) = self.faults({"base/a.c": '#include "base/c.h"'})
        self.assertIn("3 modules form a circle, as in base/a -> base/c -> base/b ->", fault)

    def test_a_shared_header_does_not_hide_a_circle_of_calls(self):
        calls = '#include "base/a.h"\nint *ug_%s(int a,\n    int b)\n{\n    return ug_%s(a, b);\n}'
        self.assertEqual(
            self.faults({"gpu/x.c": calls % ("x", "y"), "gpu/y.c": calls % ("y", "z")}), []
        )
        (fault,) = self.faults({"gpu/x.c": calls % ("x", "y"), "gpu/y.c": calls % ("y", "x")})
        self.assertIn("2 modules form a circle, as in gpu/x -> gpu/y -> gpu/x", fault)

    def test_a_tag_is_defined_once_even_in_c_files(self):
        twice = {"gpu/x.c": "struct t {};", "reports/y.c": "/*\n*/ static struct t\n{} one;"}
        self.assertEqual(
            self.faults(twice), ["struct t is defined more than once: gpu/x.c:1, reports/y.c:2"]
        )


if __name__ == "__main__":
    unittest.main()
