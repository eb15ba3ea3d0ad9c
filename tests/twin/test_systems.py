"""One project, built by Make, CMake and Meson."""

import re
import shutil
import unittest
from pathlib import Path

from twins import TwinTest, needs

OUTPUT = "7.5 with runtime 4242"


class BuildSystems(TwinTest):
    def assert_builds(self, program, hooked, idle):
        self.assertRegex(self.call(program).stdout, r"^7.5 with runtime 1\d{4}\n")
        twin = self.twin(program)
        done = self.assert_runs(twin, OUTPUT, ["main.cu", "halve.c", *hooked], idle)
        self.assertIn("kernel _Z10double_allPf", done.stderr)
        (unit,) = Path(twin["units"][0]).glob("main.cu-*")
        targets = set(re.findall(rb"\.target (sm_\d+)", unit.read_bytes()))
        self.assertEqual(len(targets), 1)
        self.assertIn(b"-arch " + targets.pop(), Path(twin["program"][0]).read_bytes())
        self.assertEqual((len(twin["library"]), twin["untwinned"]), (1, []))

    @needs("make", "gfortran")
    def test_make(self):
        self.build("make")
        self.assert_builds("./solver", ["triple.f90"], ["device.cu"])

    @needs("make", "cmake")
    def test_cmake_builds_and_installs_after_the_command_has_ended(self):
        done = self.build("cmake -B out")
        self.assertIn("The C compiler identification is GNU", done.stdout)
        self.assertIn("The CUDA compiler identification is NVIDIA", done.stdout)
        self.call("cmake", "--build", "out")
        self.call("cmake", "--install", "out", "--strip", "--prefix", "installed")
        shutil.rmtree(self.folder / "out")
        self.assert_builds("installed/bin/solver", ["triple.c"], ["device.cu"])

    @needs("meson", "ninja", "gfortran")
    def test_meson(self):
        self.build("meson setup out; ninja -C out")
        self.assert_builds("out/solver", ["triple.f90"], [])


if __name__ == "__main__":
    unittest.main()
