"""`ulpgate build`, with single commands of the host's compilers."""

import shutil
import subprocess
import unittest
from pathlib import Path

from twins import ULPGATE, TwinTest

MAIN = """#include <stdio.h>
float halve(float x);
int main(int argc, char **argv) { int idle; printf("%g", halve(argc * 5.0f)); }
"""
BOTH = ["main.c", "halve.c"]


class StandIns(TwinTest):
    def setUp(self):
        super().setUp()
        self.write({"main.c": MAIN})

    def test_a_build_sees_the_same_messages_files_and_status(self):
        script = "cc -Wall -MMD -c main.c; cat main.d; ls; rm main.[od]; cc -c none.c || exit 42"
        ordinary = self.call("sh", "-ec", script, status=42)
        ours = self.build(script, status=42)
        self.assertIn("unused variable", ordinary.stderr)
        self.assertEqual((ours.stdout, ours.stderr), (ordinary.stdout, ordinary.stderr))
        self.assertIn("cannot run no-make", self.call(ULPGATE, "build", "no-make", status=2).stderr)

    def test_twins_travel_through_archives_partial_links_and_strip(self):
        self.write(
            {"words": "'all of.o' -Wl,--whole-archive,libthin.a,--no-whole-archive -o solver"}
        )
        self.build(
            "cc -O2 -flto -c halve.c; cc -c main.c unused.c; ld -r main.o unused.o -o 'all of.o';"
            "ar rcT libthin.a halve.o; cc -flto @words -static; strip solver; rm *.o *.a"
        )
        self.assertEqual(self.call("./solver").stdout, "2.5")
        self.assert_runs(self.twin("solver"), "2.5", BOTH, ["unused.c"])

    def test_compilers_are_found_under_other_names_and_in_variables(self):
        triplet = subprocess.check_output(["gcc", "-dumpmachine"], text=True).strip()
        tools = self.folder / "my tools"
        tools.mkdir()
        (tools / f"{triplet}-gcc-99").symlink_to(shutil.which("gcc"))
        self.build(
            f'{triplet}-gcc-99 -c halve.c; "$CC" -x c main.c -x none halve.o',
            PATH=f"{tools}:{self.env['PATH']}",
            CC=shutil.which("gcc"),
        )
        self.assert_runs(self.twin("./a.out"), "2.5", BOTH)

    def test_a_library_that_is_built_again_brings_its_new_twin(self):
        library = "cc -shared -fPIC halve.c -o lib/libhalve.so"
        self.build(
            f"mkdir lib; {library}; cc main.c -Llib -lhalve '-Wl,-rpath,$ORIGIN/lib' -o solver"
        )
        self.write({"halve.c": "float halve(float x) { return x * 0.25f; }"})
        self.build(library)
        self.assert_runs(self.twin("solver"), "1.25", BOTH)
        self.call("sh", "-c", library)
        twin = self.twin("solver")
        self.assert_runs(twin, "1.25", ["main.c"])
        self.assertEqual(twin["untwinned"], [f"{self.folder}/lib/libhalve.so"])
        shutil.rmtree(self.folder / "lib")
        self.assertIn("it needs libhalve.so", self.refusal("solver"))

    def test_only_the_members_that_were_linked_without_a_twin_are_listed(self):
        self.call("cc", "-c", "halve.c", "unused.c")
        self.build("cc -c main.c; ar rc all.a main.o halve.o unused.o; cc all.a -o solver")
        twin = self.twin("solver")
        self.assert_runs(twin, "2.5", ["main.c"])
        self.assertEqual(twin["untwinned"], [f"{self.folder}/all.a(halve.o)"])
        self.build("cc -S halve.c; cc main.o halve.s -o solver")
        self.assertEqual(self.twin("solver")["untwinned"], [f"{self.folder}/halve.s"])
        self.build("cc -r main.o halve.o -o mixed.o; cc mixed.o -o solver")
        self.assertEqual(self.twin("solver")["untwinned"], [f"{self.folder}/mixed.o"])

    def test_a_twin_that_cannot_be_made_fails_the_check_and_not_the_build(self):
        done = self.build("cc -c halve.c", ULPGATE_NVCC="/none")
        self.assertEqual(done.stderr, "")
        self.build("cc main.c halve.o -o solver")
        self.assertEqual(self.call("./solver").stdout, "2.5")
        self.assertEqual(
            self.refusal("solver"),
            "machine halve.o:0: the build could not make its twin: ULPGATE_NVCC is /none, which is "
            "not a program",
        )

    def test_what_has_no_sound_twin_is_refused(self):
        self.call("cc", "main.c", "halve.c", "-o", "plain")
        self.build(
            "cp main.c conftest.c; cc conftest.c halve.c -o probe; cc main.c halve.c -o solver"
        )
        image = (self.folder / "solver").read_bytes()
        (self.folder / "old").write_bytes(image.replace(b"ulpgate 0", b"ulpgate x"))
        (self.folder / "cut").write_bytes(image[:-100])
        for name in ["plain", "probe", "cut"]:
            self.assertIn("run that again as `ulpgate build -- COMMAND`", self.refusal(name))
        self.assertIn("from another version", self.refusal("old"))
        self.assertIn("this is not a compiled program", self.refusal("Makefile"))

    def test_the_toolkit_lies_above_nvcc_and_its_host_compiler_can_be_chosen(self):
        self.build('test -f "$(dirname "$(command -v nvcc)")/../include/cuda_runtime.h"')
        nvcc = Path(ULPGATE).with_name("ulpgate-nvcc")
        self.call(nvcc, "-c", "halve.c", NVCC_PREPEND_FLAGS=f"-ccbin={shutil.which('gcc')}")
        done = self.call(nvcc, "-ccbin", "g++", "main.c", "halve.o", "-o", "solver")
        self.assertEqual(done.stderr, "")
        self.assert_runs(self.twin("solver"), "2.5", BOTH)


if __name__ == "__main__":
    unittest.main()
