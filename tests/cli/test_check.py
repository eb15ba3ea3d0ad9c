"""The commands that run cases: check, bisect and budget."""

import json
import os
import pty
import shlex
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from command import EMULATED, ROOT, ULPGATE, CommandTest

SCALE = str(ROOT / "tests/cli/scale")
TIGHT = ("ulp: 4", "ulp: 0.01")
ENDLESS = ("spin: 0L}\nlimits: {", "spin: 1000000000000L}\nlimits: {steps: 2000000000000, ")
TOO_LARGE = ("n: 100", "n: 200")


def live_processes():
    """Each as (pid, parent, session)."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent, _, session = path.read_text().rsplit(")", 1)[1].split()[:4]
        except OSError:
            continue
        if state != "Z":
            yield int(path.parent.name), int(parent), int(session)


def without_times(cases):
    return [{**case, "seconds": 0} for case in cases]


class Check(CommandTest):
    def test_the_exit_status_is_the_verdicts(self):
        self.add_case("tight", TIGHT)
        self.assertIn("scale: pass", self.ulpgate(0, "check", SCALE, *EMULATED).stdout)
        self.ulpgate(1, "check", "tight", *EMULATED)
        self.ulpgate(2, "check", SCALE, "--set", "m=1", *EMULATED)
        done = self.ulpgate(3, "check", SCALE, "--set", "shift=0.5", *EMULATED)
        self.assertIn("y[i] = gain * x[i] + shift;", done.stdout)

    def test_a_gpu_that_is_not_there_fails_the_job(self):
        (case,) = self.cases(2, "check", SCALE, "--device", "gpu:999")
        self.assertEqual(case["findings"][0]["cause"], "no-gpu")

    def test_a_suite_is_the_same_for_any_job_count_and_in_shards(self):
        self.add_case("suite/a", ("n: 100", "n: [1, 33]"))
        self.add_case("suite/b", TIGHT, ("tags:", "expect: drift\ntags:"))
        check = ("check", "suite", *EMULATED)
        alone = without_times(self.cases(0, *check, "-j1"))
        self.assertEqual([case.get("variant") for case in alone], ["n=1", "n=33", None])
        self.assertEqual(without_times(self.cases(0, *check, "-j3")), alone)
        for shard in "12":
            self.ulpgate(0, *check, "--shard", f"{shard}/2", "--json", f"{shard}.json")
        merged = without_times(self.cases(0, "report", "1.json", "2.json"))
        self.assertCountEqual(merged, alone)
        again = self.cases(0, *alone[1]["command"].split()[1:])
        self.assertEqual(again[0]["outputs"], alone[1]["outputs"])

    def test_ranks_write_one_report(self):
        if not shutil.which("mpirun") or not Path(ULPGATE + "-mpi").exists():
            self.skipTest("built without Open MPI")
        self.add_case("suite/a", ("n: 100", "n: [1, 2, 200]"))
        mpirun = ("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3")
        env = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}  # Open MPI's own
        words = ("check", "suite", *EMULATED, "--json", "r.json")
        done = self.ulpgate(3, *words, launcher=mpirun, env=env)
        self.assertEqual(done.stdout.count("3 cases: 2 pass, 1 bug"), 1)
        cases = json.loads((self.folder / "r.json").read_text())["cases"]
        self.assertEqual([case["verdict"] for case in cases], ["pass", "pass", "bug"])

    def test_cases_are_selected_by_name_and_tag(self):
        self.add_case("a/add", ("[quick]", "[quick, int]"))
        self.add_case("a/add/inner")
        self.add_case("heat", ("[quick]", "[slow]"))
        self.add_case(".hidden")
        (self.folder / "a/loop").symlink_to(self.folder)
        for words, listed in [
            ((), "./a/add ./a/add/inner ./heat"),
            (("heat",), "./a/add ./a/add/inner ./heat"),
            (("--name", "h*,inner"), "./a/add/inner ./heat"),
            (("--tag", "quick", "--skip-tag", "int"), "./a/add/inner"),
            (("--skip-name", "a*"), "./a/add/inner ./heat"),
        ]:
            done = self.ulpgate(0, "check", ".", "--list", *words)
            self.assertEqual(done.stdout.split(), listed.split())
        self.assertIn("no case", self.ulpgate(2, "check", ".", "--tag", "none").stderr)

    def test_the_command_in_a_report_reproduces_a_case_of_any_name(self):
        name = '<b>&"it\'s" | é $x'
        self.add_case(name, ("params: {", "params: {{"))
        (case,) = self.cases(2, "check", name)
        self.assertEqual(case["name"], name)
        (again,) = self.cases(2, *shlex.split(case["command"])[1:])
        self.assertEqual(again["findings"], case["findings"])

    def test_a_broken_case_is_not_lost_to_a_tag(self):
        self.add_case("broken", ("params: {", "params: {{"))
        self.assertEqual(self.cases(2, "check", ".", "--tag", "quick")[0]["name"], "broken")

    def test_a_path_without_cases_is_an_error(self):
        self.assertIn("no case.yaml", self.ulpgate(2, "check", ".").stdout)
        self.assertIn("No such file", self.ulpgate(2, "check", "absent").stdout)

    def test_each_case_of_a_suite_dumps_apart(self):
        self.add_case("a", ("n: 100", "n: [1, 2]"))
        self.ulpgate(0, "check", "a", "--dump", "out", *EMULATED)
        self.ulpgate(0, "compare", "out/a.2/y.gpu.npy", "out/a.2/y.reference.npy", "--ulp", "4")
        self.ulpgate(2, "compare", "out/a.1/y.gpu.npy", "out/a.2/y.gpu.npy")

    def test_a_baseline_fails_growth_inside_the_budget(self):
        self.ulpgate(0, "check", SCALE, "--set", "gain=2", "--json", "exact.json", *EMULATED)
        done = self.ulpgate(1, "check", SCALE, "--baseline", "exact.json", *EMULATED)
        self.assertIn("worse than the baseline", done.stdout)

    def test_bisect_finds_the_first_size_past_the_grid(self):
        span = ("bisect", SCALE, "--param", "n", *EMULATED, "--from", "1", "--to")
        self.assertIn("fails is n=129,", self.ulpgate(3, *span, "5000").stdout)
        self.assertIn("passes", self.ulpgate(0, *span, "3").stdout)

    def test_a_proposed_budget_passes_and_a_bug_gets_none(self):
        self.add_case("tight", TIGHT)
        proposal = self.ulpgate(0, "budget", "tight", "--seeds", "2", *EMULATED).stdout
        self.assertRegex(proposal, r"y: \{ulp: (2|4|8|16)\}")
        self.add_case("tight", ("check:\n  y: {ulp: 4}\n", proposal))
        self.ulpgate(0, "check", "tight", "--seed", "9", *EMULATED)
        refusal = self.ulpgate(3, "budget", SCALE, "--seeds", "1", "--set", "n=200", *EMULATED)
        self.assertEqual(refusal.stdout, "")


class Trouble(CommandTest):
    def start(self, *words, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        process = subprocess.Popen(
            [ULPGATE, "check", ".", "-j1", "--json", "r.json", *EMULATED, *words],
            cwd=self.folder,
            text=True,
            start_new_session=True,
            **streams,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def worker_of(self, process):
        """The child that is a copy of ulpgate."""
        while process.poll() is None:
            for pid, parent, _ in live_processes():
                if parent == process.pid:
                    return pid
            time.sleep(0.02)
        return self.fail("ulpgate ended early")

    def assert_nothing_is_left_of(self, process):
        self.assertEqual([p for p in live_processes() if p[2] == process.pid], [])

    def test_a_crash_costs_one_case(self):
        self.add_case("0-first")
        self.add_case("a", ENDLESS)
        self.add_case("b")
        process = self.start()
        process.stdout.readline()
        os.kill(self.worker_of(process), signal.SIGABRT)
        self.assertEqual(process.wait(), 2)
        cases = json.loads((self.folder / "r.json").read_text())["cases"]
        self.assertEqual([case["verdict"] for case in cases], ["pass", "error", "pass"])
        self.assertEqual(cases[1]["findings"][0]["cause"], "internal")
        self.assert_nothing_is_left_of(process)

    def test_ctrl_c_leaves_no_process_and_the_old_report(self):
        self.add_case("a", ENDLESS)
        (self.folder / "r.json").write_text("old")
        terminal, device = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, device)
        process = self.start(stderr=device, env={**os.environ, "TERM": "xterm"})
        self.assertIn(b"\ra: ", os.read(terminal, 200))
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertIn(b"interrupted", os.read(terminal, 10000))
        self.assertEqual((self.folder / "r.json").read_text(), "old")
        self.assert_nothing_is_left_of(process)

    def test_a_killed_run_resumes_but_redoes_what_changed(self):
        self.add_case("a")
        self.add_case("b")
        self.add_case("c", ENDLESS)
        process = self.start()
        self.assertEqual([process.stdout.readline()[:2] for _ in "ab"], ["ok", "ok"])
        process.kill()
        self.add_case("b", TOO_LARGE)
        self.add_case("c")
        done = self.ulpgate(3, "check", ".", "--resume", *EMULATED)
        self.assertIn("1 of 3 cases are done already", done.stderr)
        self.assertIn("3 cases: 2 pass, 1 bug", done.stdout)


if __name__ == "__main__":
    # A shell starts a background job with SIGINT ignored, and ulpgate would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    unittest.main(verbosity=2)
