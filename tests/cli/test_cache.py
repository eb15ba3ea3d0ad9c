"""The cache serves a copy of a case, and what comes out of it names the copy."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from command import EMULATED, ULPGATE

# The case file lies outside its root, and a source outside both. The original is slow enough in
# MPFR for its run to be kept.
FILES = {
    "tests/case.yaml": """root: ../src
flags: -Iinclude -include forced.h
params: {n: 32}
buffers:
  x: {type: float, count: n, fill: "uniform(1, 2)"}
  y: {type: float, count: n}
port:
  source: ../kernels/port.cu
  run: scale<<<1, n>>>(y, x);
original:
  source: original.c
  run: scale(y, x, n);
check: {y: {ulp: 64}}
""",
    "src/forced.h": "static inline float product(float a, float b) { return a * b; }\n",
    "src/include/steps.h": "#define STEPS 4000\n",
    "src/original.c": """#include <math.h>
#include <steps.h>
void scale(float *y, const float *x, int n)
{
    for (int i = 0; i < n; i++) {
        float busy = x[i];
        for (int k = 0; k < STEPS; k++)
            busy = cosf(busy);
        y[i] = busy > 2 ? busy : product(1.2345678f, x[i]);
    }
}
""",
    "kernels/port.cu": """__global__ void scale(float *y, const float *x)
{
    y[threadIdx.x] = 1.2345876f * x[threadIdx.x];
}
""",
}


class Copies(unittest.TestCase):
    """`first` fills the cache. Each test works on a copy of it, cache and program included."""

    @classmethod
    def setUpClass(cls):
        cls.top = Path(tempfile.mkdtemp(prefix="ulpgate-test-")).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.top)
        cls.first = cls.top / "first"
        for name, text in FILES.items():
            (cls.first / name).parent.mkdir(parents=True, exist_ok=True)
            (cls.first / name).write_text(text)
        shutil.copy(ULPGATE, cls.first / "ulpgate")
        cls.result = cls.check(cls.first)

    @staticmethod
    def check(folder, *words):
        done = subprocess.run(
            [folder / "ulpgate", "check", "tests", *EMULATED, "--json", "-", *words],
            cwd=folder,
            env={**os.environ, "ULPGATE_CACHE": str(folder / "cache")},
            capture_output=True,
            text=True,
            check=False,
        )
        return {**json.loads(done.stdout)["cases"][0], "seconds": 0}

    def setUp(self):
        self.copy = self.top / "deeper" / self._testMethodName
        shutil.copytree(self.first, self.copy, copy_function=shutil.copy)

    def entries(self, name):
        return {path.parent.name for path in self.copy.glob(f"cache/ug-*/{name}")}

    def compiled(self):
        """A twin is laid out anew for each root, and a run is kept only if it happens to be slow."""
        return self.entries("*") - self.entries("units") - self.entries("run")

    def edit(self, name, old, new):
        path = self.copy / name
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))

    def test_a_copy_hits_and_is_named_in_its_result(self):
        before = self.compiled()
        runs = [self.copy / "cache" / name for name in self.entries("run")]
        used = [run.stat().st_mtime_ns for run in runs]
        self.assertEqual(self.result["verdict"], "bug")
        wanted = json.dumps(self.result).replace(str(self.first), str(self.copy))
        self.assertEqual(json.dumps(self.check(self.copy)), wanted)
        self.assertIn("original.c", wanted)
        for path in self.copy.glob("cache/ug-*/ptx"):
            self.assertNotIn(str(self.first / "src"), path.read_text())
        self.assertEqual(self.compiled(), before)
        self.assertNotEqual([run.stat().st_mtime_ns for run in runs], used)

    def test_a_changed_source_misses(self):
        self.edit("kernels/port.cu", "1.2345876f", "1.2345678f")
        self.assertEqual(self.check(self.copy)["verdict"], "pass")

    def test_a_changed_header_misses_the_kept_run_too(self):
        self.edit("src/include/steps.h", "4000", "4001")
        before = {name: self.entries(name) for name in ("cargo", "program", "run")}
        self.check(self.copy)
        for name, entries in before.items():
            self.assertGreater(self.entries(name), entries, name)

    def test_a_header_that_only_c_includes_misses_the_kept_run(self):
        # Literals are listed from C read as C++. The pause makes the native run worth keeping.
        header = self.copy / "src/native.h"
        native_only = '#ifdef __cplusplus\n#define FINISH\n#else\n#include "native.h"\n#endif\n'
        self.edit("src/original.c", "void scale", native_only + "void scale")
        self.edit("src/original.c", "    }\n}", "    }\n    FINISH;\n}")
        self.edit("kernels/port.cu", "1.2345876f", "1.2345678f")
        header.write_text("#include <unistd.h>\n#define FINISH usleep(250000)\n")
        self.assertEqual(self.check(self.copy)["verdict"], "pass")
        header.write_text("#define FINISH y[0] = 0\n")
        self.assertEqual(self.check(self.copy)["verdict"], "bug")

    def test_a_compile_error_names_the_copy(self):
        self.edit("src/include/steps.h", "#define", "#error")
        result = self.check(self.copy)
        self.assertEqual(result["findings"][0]["cause"], "compile")
        self.assertEqual(result["findings"][0]["file"], "include/steps.h")
        self.assertEqual(result["root"], str(self.copy / "src"))


if __name__ == "__main__":
    unittest.main()
