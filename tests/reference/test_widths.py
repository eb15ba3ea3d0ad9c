"""The executor gives the same bits with each generation of vector unit that this processor has."""

import subprocess
import sys
import unittest
from pathlib import Path

# Each program, and the guest of the same width.
PROGRAMS = list(zip(sys.argv[1::2], sys.argv[2::2], strict=True))


def digests(program, guest):
    done = subprocess.run(
        [program, "digests", Path(guest).resolve()], capture_output=True, text=True, check=True
    )
    return done.stdout.splitlines()


class Widths(unittest.TestCase):
    def test_every_width_gives_the_same_outputs_findings_and_steps(self):
        plainest = digests(*PROGRAMS[0])
        if not plainest[0].startswith("level"):
            self.skipTest("this build has one width")
        self.assertEqual(plainest[0], "level 1")
        self.assertGreater(len(plainest), 500)
        levels = {plainest[0]}
        for program in PROGRAMS[1:]:
            level, *wider = digests(*program)
            levels.add(level)
            self.assertEqual(wider, plainest[1:], level)
        print("compared", *sorted(levels))
        if len(levels) == 1:
            self.skipTest("this processor has one width")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
