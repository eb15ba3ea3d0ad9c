#!/usr/bin/env python3
"""Sets the worst error that `check --search` finds beside the true one, from `ulpgate sweep`.

Only on a GPU does the sweep try every float; elsewhere it samples too. Exits 1 unless each search
comes within a tenth of the sweep.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LEAST_SHARE = 0.9
# The port, the original, and the range of x.
FUNCTIONS = {
    "expf": ("expf(x)", "exp(x)", -20, 20),
    "logf": ("logf(x)", "log(x)", 0.001, 100),
    "sinf": ("sinf(x)", "sin(x)", -100, 100),
    "tanf": ("tanf(x)", "tan(x)", -1.5, 1.5),
    "tanhf": ("tanhf(x)", "tanh(x)", -5, 5),
    "erfcf": ("erfcf(x)", "erfc(x)", -2, 8),
    "cbrtf": ("cbrtf(x)", "cbrt(x)", -50, 50),
    "fast-exp": ("__expf(x)", "exp(x)", -10, 10),
    "sigmoid": ("1 / (1 + expf(-x))", "1 / (1 + exp(-x))", -12, 12),
    "cubic": ("((x + 0.5f) * x + 0.75f) * x + 2", "((x + 0.5) * x + 0.75) * x + 2", -1, 3),
}
PORT = """__global__ void map(const float *in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float x = in[i];
        out[i] = %s;
    }
}
"""
ORIGINAL = """#include <math.h>
void map(const float *in, double *out, int n)
{
    for (int i = 0; i < n; i++) {
        double x = in[i];
        out[i] = %s;
    }
}
"""
CASE = """params: {n: 1000}
buffers:
  x: {type: float, count: n, fill: "uniform(%r, %r)"}
  y: {type: float, original_type: double, count: n}
port: {source: port.cu, run: "map<<<(n + 255) / 256, 256>>>(x, y, n);"}
original: {source: original.c, run: "map(x, y, n);"}
check: {y: {ulp: 64}}
"""


@dataclass(frozen=True)
class Row:
    name: str
    sampled: float
    searched: float
    swept: float


def report_of(options: argparse.Namespace, *words: str) -> Any:
    command = [options.ulpgate, *words, "--device", options.device, "--seed", str(options.seed)]
    done = subprocess.run([*command, "--json", "-"], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def measure(options: argparse.Namespace, name: str) -> Row:
    port, original, low, high = FUNCTIONS[name]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "port.cu").write_text(PORT % port)
        Path(folder, "original.c").write_text(ORIGINAL % original)
        Path(folder, "case.yaml").write_text(CASE % (low, high))
        search = (
            f"--search={options.seconds}",
            f"--search-inputs={options.inputs}",
            "--witness",
            folder,
        )
        (output,) = report_of(options, "check", folder, *search)["cases"][0]["outputs"]
    sweep = report_of(options, "sweep", port, f"--range={low}:{high}")
    swept = sweep["sweeps"][0]["max_ulp"]
    return Row(name, output["gpu"]["max_ulp"], output["searched"]["max_ulp"], swept)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ulpgate", default=str(ROOT / "build/ulpgate"))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--function", action="append", choices=FUNCTIONS, help="only this one")
    parser.add_argument("--seconds", type=float, default=20, help="of each search")
    parser.add_argument("--inputs", type=int, default=10**6, help="of each search, at most")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=max((os.cpu_count() or 1) // 4, 1))
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        rows = list(pool.map(partial(measure, options), options.function or FUNCTIONS))
    print(f"{'max ULP':10}{'sampled':>10}{'searched':>10}{'swept':>10}{'share':>8}")
    for row in rows:
        figures = f"{row.sampled:10.3f}{row.searched:10.3f}{row.swept:10.3f}"
        print(f"{row.name:10}{figures}{row.searched / row.swept:8.1%}")
    return 0 if all(row.searched >= LEAST_SHARE * row.swept for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
