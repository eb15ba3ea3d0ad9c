"""Builds twins in a temporary folder with a blank in its name, and runs them on an idle guest."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

ULPGATE = os.environ["ULPGATE"]
PROJECT = Path(__file__).with_name("project")


def needs(*programs):
    missing = [name for name in programs if not shutil.which(name)]
    return unittest.skipIf(missing, f"needs {missing}")


def has_plugin_headers():
    folder = subprocess.check_output(["gcc", "-print-file-name=plugin"], text=True).strip()
    return Path(folder, "include/gcc-plugin.h").exists()


@unittest.skipUnless(has_plugin_headers(), "needs gcc's plugin headers")
class TwinTest(unittest.TestCase):
    def setUp(self):
        top = Path(tempfile.mkdtemp(prefix="ulpgate-test-")).resolve()
        self.addCleanup(shutil.rmtree, top)
        self.folder = top / "my project"
        shutil.copytree(PROJECT, self.folder)
        data = Path(os.environ.get("XDG_DATA_HOME", Path.home() / ".local/share"))
        (top / "data/ulpgate").mkdir(parents=True)
        (top / "data/ulpgate/cuda").symlink_to(data / "ulpgate/cuda")
        self.env = {**os.environ, "XDG_DATA_HOME": str(top / "data"), "CCACHE_DISABLE": "1"}

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text)

    def call(self, *command, status=0, **settings):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={**self.env, **settings},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def build(self, script, **options):
        return self.call(ULPGATE, "build", "--", "sh", "-ec", script, **options)

    def ask(self, *words, **settings):
        fields = defaultdict(list)
        answer = self.call(os.environ["ULPGATE_PRINT_TWIN"], *words, **settings)
        for line in answer.stdout.splitlines():
            name, _, value = line.partition(" ")
            fields[name].append(value)
        return fields

    def twin(self, *words):
        twin = self.ask(*words)
        self.assertFalse(twin["cause"], twin)
        return twin

    def refusal(self, *words, **settings):
        """As "CAUSE FILE:LINE: MESSAGE", with paths from the project's folder."""
        answer = self.ask(*words, **settings)
        self.assertTrue(answer["cause"], answer)
        text = f"{answer['cause'][0]} {answer['place'][0]}: {answer['message'][0]}"
        return text.replace(f"{self.folder}/", "")

    def run_twin(self, twin, *arguments, status=0):
        guest = os.environ["ULPGATE_IDLE_GUEST"]
        return self.call(twin["program"][0], *arguments, status=status, LD_PRELOAD=guest)

    def assert_runs(self, twin, output, hooked, idle=()):
        """The `hooked` files multiply floats; the `idle` ones are its other units."""
        done = self.run_twin(twin)
        self.assertEqual(done.stdout.strip(), output)
        seen = dict(re.findall(r"hooks in (.*) of unit (.*)", done.stderr))
        units = os.listdir(twin["units"][0])
        self.assertCountEqual(seen, hooked)
        self.assertLessEqual(set(seen.values()), set(units))
        self.assertCountEqual([unit.rpartition("-")[0] for unit in units], [*hooked, *idle])
        return done
