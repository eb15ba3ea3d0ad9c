"""Times a sweep of every float beside a hand-written kernel, on the GPU, and compares their worst.

usage: benchmark.py ULPGATE
"""

import json
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SKIPPED = 77
FUNCTIONS = ["exp", "log", "sin", "rsqrt", "tanh", "erf"]


def sweep(name, *options):
    command = [sys.argv[1], "sweep", f"{name}f(x)", "--device", "gpu", "--json", "-", *options]
    return json.loads(subprocess.run(command, capture_output=True).stdout)["sweeps"][0]


def build(name, folder):
    sweep(name)
    source = Path(__file__).with_name("by_hand.cu")
    nvcc = shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc"
    options = ["-arch=native", f"-DSINGLE={name}f(x)", f"-DDOUBLE={name}(x)"]
    subprocess.run([nvcc, *options, source, "-o", Path(folder, name)], check=True)


def main():
    trial = sweep("exp")
    if trial["verdict"] == "error":
        print(trial["error"])
        return SKIPPED
    print(f"{trial['device_name']}, {trial['toolkit']}")
    print("function  sweep ms  by hand ms  ratio  sweep ULP  by hand ULP")
    agree = True
    with tempfile.TemporaryDirectory() as folder:
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda name: build(name, folder), FUNCTIONS))
        for name in FUNCTIONS:
            ours = sweep(name)
            seconds, worst = map(float, subprocess.check_output([Path(folder, name)]).split())
            print(
                f"{name + 'f':8}{ours['filter_seconds'] * 1e3:10.1f}{seconds * 1e3:12.1f}"
                f"{ours['filter_seconds'] / seconds:7.2f}{ours['max_ulp']:11.5f}{worst:13.5f}"
            )
            agree &= ours["exhaustive"] and abs(ours["max_ulp"] - worst) < 1e-6
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
