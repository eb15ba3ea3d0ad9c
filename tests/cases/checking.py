"""Runs `ulpgate check` for the tests in this folder."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(os.environ["ULPGATE_SOURCE"])


def check(path, *options):
    """The exit status, and each case's result by its name. Uses a GPU where there is one."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "result.json")
        command = [os.environ["ULPGATE"], "check", path, "--json", report, *options]
        status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
        return status, {case["name"]: case for case in json.loads(report.read_text())["cases"]}
