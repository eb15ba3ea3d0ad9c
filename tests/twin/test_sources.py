"""The twin of a program that is given as its sources."""

import filecmp
import os
import re
import shutil
import unittest
from pathlib import Path

from twins import TwinTest, needs

MAIN = """#include <stdio.h>
float halve(float x);
int main(int argc, char **argv) { printf("%g", halve(argc * 5.0f)); }
"""
MODULES = {
    "main.f": "      USE Middle, only: f\n      print '(f3.1)', f(2.0)\n      end\n",
    "middle.F90": "module middle ! of three\n use, non_intrinsic :: &\n base\ncontains\n"
    "real function f(x)\n f = x * c + SHIFT\nend function\nend module\n",
    "base.f90": "module base\n include 'c.inc'\nend module\n",
    "c.inc": "real :: c = 3\n",
}


class Sources(TwinTest):
    @needs("gfortran")
    def test_cuda_c_and_fortran_make_one_program_with_relocatable_device_code(self):
        words = [
            "main.cu",
            "device.cu",
            "halve.c",
            "triple.f90",
            "--",
            "-rdc=true",
            "-O3",
            "-DFACTOR=5.0f",
        ]
        twin = self.twin("--sources", *words)
        hooked = ["main.cu", "halve.c", "triple.f90"]
        done = self.assert_runs(twin, "7.5 with runtime 4242", hooked, ["device.cu"])
        self.assertIn("kernel _Z10double_allPf", done.stderr)
        self.assertEqual(twin["untwinned"], [])
        image = Path(twin["program"][0]).read_bytes()
        self.assertEqual(image[16], 3, "the type of a position-independent program")
        self.assertIn(b"-arch sm_86", image)
        (unit,) = Path(twin["units"][0]).glob("main.cu-*")
        self.assertIn(".target sm_86", unit.read_text())
        self.assertNotIn(b"libcudart", image)
        last_levels = re.findall(rb"GNU C[^\0]* (-O\d)", image)
        self.assertEqual(set(last_levels), {b"-O1"}, "the level that the hooks are made for")
        self.assertTrue(filecmp.cmp(twin["preload"][-1], os.environ["ULPGATE_GUEST"], False))
        self.assertIn("/libcudart.so.", twin["runtime"][0])
        words.remove("device.cu")
        self.assertEqual(
            self.refusal("--sources", *words),
            "compile main.cu:0: Undefined reference to '_Z5twicef' in its device code",
        )

    def test_a_function_that_the_guest_lacks_fails_only_when_it_is_called(self):
        text = """#include <stdio.h>
        int cudaGraphCreate(), cuInit(), nppsSum_32f();
        int (*table[])() = {cudaGraphCreate, cuInit, nppsSum_32f};
        int main(int argc, char **argv) { return argc > 1 ? table[*argv[1] - '0']() : 0; }"""
        self.write({"main.c": text})
        twin = self.twin("--sources", "main.c", "--", "-lcuda", "-lnpps", "-Xlinker", "-z,now")
        self.run_twin(twin)
        for k, name in enumerate(["cudaGraphCreate", "cuInit", "nppsSum_32f"]):
            done = self.run_twin(twin, str(k), status=127)
            self.assertIn(f"undefined symbol: {name}\n", done.stderr)

    def test_errors_name_their_file_and_line(self):
        self.write(
            {
                "own.c": "void cudaCheckAll(void);\nint main(void) {\n cudaCheckAll();\n}\n",
                "bad.cpp": "int main() {\n return nothing;\n}\n",
            }
        )
        for name, words in {
            "own.c": "compile own.c:3: undefined reference to `cudaCheckAll'",
            "bad.cpp": "compile bad.cpp:2: 'nothing' was not declared",
            "none.c": "case none.c:0: cannot read",
            "Makefile": "case Makefile:0: by its suffix this is no",
        }.items():
            self.assertIn(words, self.refusal("--sources", name))
        self.assertIn("or its library in --flags", self.refusal("--sources", "own.c"))

    def test_a_twin_is_kept_until_a_header_changes(self):
        self.write({"main.c": MAIN.replace("5.0f", "N"), "in/n.h": "#define N 5.0f"})
        words = ["--sources", "main.c", "halve.c", "--", "-Iin", "-include", "n.h", "-std=c99"]
        first = self.twin(*words)
        self.assertEqual(self.twin(*words)["program"], first["program"])
        self.write({"in/n.h": "#define N 7.0f"})
        self.assert_runs(self.twin(*words), "3.5", ["main.c", "halve.c"])

    def test_objects_and_libraries_bring_their_twins_or_are_listed(self):
        self.write({"main.c": MAIN})
        self.call("gcc", "-c", "-fno-pie", "halve.c", "-o", "plain.o")
        self.call("gcc", "-shared", "halve.c", "-o", "libplain.so")
        self.build("cc -c halve.c; ar rc libhooked.a halve.o")
        for words, hooked, untwinned in [
            (["plain.o"], [], ["plain.o"]),
            (["libplain.so"], [], ["libplain.so"]),
            (["--", "-L.", "-lhooked"], ["halve.c"], []),
        ]:
            twin = self.twin("--sources", "main.c", *words)
            self.assert_runs(twin, "2.5", ["main.c", *hooked])
            self.assertEqual(twin["untwinned"], [str(self.folder / name) for name in untwinned])


class Fortran(TwinTest):
    WORDS = ("--sources", "main.f", "middle.F90", "base.f90", "--", "-DSHIFT=1", "-std=f2008")

    def setUp(self):
        super().setUp()
        self.write(MODULES)

    @needs("gfortran")
    def test_modules_compile_in_the_order_of_their_use(self):
        self.assert_runs(self.twin(*self.WORDS), "7.0", ["middle.F90"], ["main.f", "base.f90"])
        self.assertEqual(list(self.folder.glob("*.mod")), [])
        self.write({"c.inc": "real :: c = 4\n"})
        self.assertEqual(self.run_twin(self.twin(*self.WORDS)).stdout, "9.0\n")

    @needs("gfortran")
    def test_a_stale_module_or_an_error_is_named(self):
        self.call("gfortran", "-c", "base.f90")
        self.write({"c.inc": "real, parameter :: c = 5\n"})
        self.assertIn("compile base.mod:0: gfortran would read", self.refusal(*self.WORDS))
        self.assertIn("main.f:1: Cannot open module file", self.refusal("--sources", "main.f"))

    def test_a_missing_gfortran_names_its_package(self):
        tools = self.folder.with_name("bin")
        tools.mkdir()
        for name in filter(shutil.which, ["gcc", "g++", "nvcc"]):
            (tools / name).symlink_to(shutil.which(name))
        self.assertIn("install the package gfortran", self.refusal(*self.WORDS, PATH=str(tools)))


if __name__ == "__main__":
    unittest.main()
