"""No gate is green by mistake, and no output replaces an input."""

import json
import os
import shutil
import unittest

from command import EMULATED, ROOT, STORED, CommandTest

EXACT = ("gain: 1.1f", "gain: 2.0f")
FORMATS = ("--json", "--html", "--junit", "--markdown", "--sarif")


class GateTest(CommandTest):
    def check(self, status, *words, **options):
        done = self.ulpgate(status, "check", *words, *EMULATED, **options)
        return done.stdout + done.stderr

    def refusal(self, *words):
        """Nothing runs, and no file changes."""

        def files():
            return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

        before, done = files(), self.ulpgate(2, *words)
        self.assertEqual((done.stdout, files()), ("", before))
        return done.stderr


class Shards(GateTest):
    def shard(self, part, *words):
        name = "".join([part.replace("/", "of"), *words, ".json"])
        self.check(0, "suite", "--shard", part, "--json", name, *words)
        return name

    def test_only_a_whole_set_is_merged(self):
        self.add_case("suite/a", ("n: 100", "n: [1, 2]"))
        one, two, empty = (self.shard(f"{k}/3") for k in "123")
        self.assertEqual(len(self.cases(0, "report", empty, two, one)), 2)
        self.assertIn("shard 3/3 is missing", self.refusal("report", one, two, "--html", "r.html"))
        self.assertIn("shards 1/3, 3/3 are missing", self.refusal("report", two))
        self.assertIn("both hold shard 1/3", self.refusal("report", one, two, empty, one))
        self.assertIn("another split", self.refusal("report", one, self.shard("2/2"), empty))
        reseeded = self.shard("2/3", "--seed=5")
        self.assertIn("another suite", self.refusal("report", one, reseeded, empty))
        done = self.ulpgate(0, "report", one, "--partial", "--json", "copy.json")
        self.assertIn("warning: shards 2/3, 3/3 are missing", done.stderr)
        self.assertIn("are missing", self.refusal("report", "copy.json"))


class Baselines(GateTest):
    def setUp(self):
        super().setUp()
        self.add_case("suite/a", EXACT)
        self.add_case("suite/b")
        self.check(0, "suite", "--json", "b.json")
        self.stored = (self.folder / "b.json").read_text()

    def test_it_advances_only_when_the_gate_passes(self):
        (self.folder / "link.json").symlink_to("b.json")
        self.add_case("suite/a")
        for name in "b.json", "link.json":
            said = self.check(1, "suite", "--baseline", "b.json", "--json", name, "--junit", "r")
            self.assertIn("left as it was", said)
            self.assertEqual((self.folder / "b.json").read_text(), self.stored)
        self.assertIn("<failure", (self.folder / "r").read_text())
        self.add_case("suite/a", EXACT)
        self.add_case("suite/b", EXACT)
        self.check(0, "suite", "--baseline", "b.json", "--json", "link.json")
        self.add_case("suite/b")
        self.check(1, "suite", "--baseline", "b.json")

    def test_a_part_of_the_suite_does_not_replace_it(self):
        for part in ("suite", "--name", "a"), ("suite", "--shard", "1/2"), ("suite/a",):
            said = self.refusal("check", *part, "--baseline", "b.json", "--json", "b.json")
            self.assertIn("would lose 1 of its cases", said)

    def test_one_that_gates_nothing_is_an_error(self):
        self.add_case("other")
        failed = [{"name": "other", "verdict": "error"}]
        for name, cases in ("empty.json", []), ("failed.json", failed):
            (self.folder / name).write_text(json.dumps({"format": 1, "cases": cases}))
        for name in "b.json", "empty.json", "failed.json":
            self.assertIn("matches no case", self.refusal("check", "other", "--baseline", name))
        self.assertIn("matches no case", self.refusal("report", STORED, "--baseline", "b.json"))

    def test_a_case_that_has_vanished_is_named_in_every_report(self):
        self.add_case("suite/c")
        for part in ("--name", "a"), ("--shard", "3/3"):
            self.assertNotIn("missing from", self.check(0, "suite", "--baseline", "b.json", *part))
        shutil.rmtree(self.folder / "suite/b")
        warning = "missing from this suite: b"
        self.assertIn(warning, self.check(0, "suite", "--baseline", "b.json", "--json", "r.json"))
        for form in FORMATS:
            self.assertIn(warning, self.ulpgate(0, "report", "r.json", form, "-").stdout)


class Outputs(GateTest):
    def test_no_report_replaces_an_input(self):
        case = self.folder / "c"
        shutil.copytree(ROOT / "tests/cli/scale", case)
        text = (case / "case.yaml").read_text()
        text = text.replace('fill: "uniform(1, 2)"', "file: x.txt")
        text = text.replace("ulp: 4", "golden: y.cpu.npy") + "flags: -Ilib\n"
        (case / "case.yaml").write_text(text)
        (case / "lib").mkdir()
        (case / "port.cu").write_text('#include "first.def"\n')
        (case / "first.def").write_text("#include <second.def>\n")
        for name in "x.txt", "y.cpu.npy", "lib/second.def":
            (case / name).write_text("1\n")
        shutil.copy(STORED, case / "b.json")
        check = ("check", "c", "--baseline", "c/b.json")
        for k, path in enumerate(path for path in case.rglob("*") if path.is_file()):
            os.link(path, self.folder / f"hard{k}")
            os.symlink(path, self.folder / f"soft{k}")
            for name, form in zip(
                (path, f"hard{k}", f"soft{k}", f"no/../soft{k}"), FORMATS[1:], strict=True
            ):
                self.assertIn("would overwrite", self.refusal(*check, form, name))
        (self.folder / "ahead").symlink_to("r.json")
        (self.folder / "out").mkdir()
        (self.folder / "out/y.gpu.npy").symlink_to("../c/b.json")
        for words, says in [
            ("check c --json c/case.yaml", "the case"),
            ("check c --dump c", "the data file"),
            ("check c --dump out --baseline c/b.json", "the baseline"),
            ("check c --json y.gpu.npy --dump .", "the report"),
            ("check c --json r.json --html ./ahead", "two reports"),
            ("check c --json - --html /dev/stdout", "two reports"),
            ("bisect c --param n --from 1 --to 2 --json c/x.txt", "the data file"),
            ("compare c/x.txt c/y.cpu.npy --json c/x.txt", "the array"),
            ("report c/b.json --json c/b.json", "the result"),
            ("report c/b.json --html c/port.cu", "a file of code"),
            ("sweep x --source c/first.def --json c/first.def", "the source"),
            ("init c/port.cu -o no/../c/case.yaml", "exists"),
        ]:
            with self.subTest(words):
                self.assertIn(says, self.refusal(*words.split()))
        (case / "case.yaml").write_text("{{" + text)
        self.assertIn("would overwrite", self.refusal("check", "c", "--json", "c/x.txt"))


class Finding(GateTest):
    def test_a_case_file_of_another_spelling_runs(self):
        names = ["CASE.YML", "Case.yaml", "case.yml"]
        for k, name in enumerate(names):
            self.add_case(str(k))
            (self.folder / f"{k}/case.yaml").rename(self.folder / f"{k}/{name}")
        cases = self.cases(0, "check", ".", *EMULATED)
        self.assertEqual([case["name"] for case in cases], ["0", "1", "2"])

    def test_whatever_may_hide_a_case_is_an_error(self):
        self.add_case("a")
        (self.folder / "b").mkdir()
        for name, target, says in [
            ("gone", "nowhere", "No such file"),
            ("loop", "loop", "Too many levels"),
            ("b/case.yaml", "nowhere", "No such file"),
            ("b/case.yaml.txt", "../a/case.yaml", "rename it"),
            ("a/case.yml", "case.yaml", "another case file"),
        ]:
            with self.subTest(name):
                (self.folder / name).symlink_to(target)
                self.assertIn(says, self.check(2, ".", "--list", "--tag", "quick"))
                self.check(0, ".", "--list", "--skip-name", os.path.basename(name))
                (self.folder / name).unlink()

    def test_a_pattern_that_selects_nothing_is_named(self):
        self.add_case("a")
        self.assertIn("--name 'typo' selects no case", self.check(0, ".", "--name", "a,typo"))


class Machines(GateTest):
    def test_a_fault_of_the_machine_meets_no_expect(self):
        """Each stand-in for nvcc answers the toolkit's questions, and then fails in its own way."""
        nvcc = self.folder / "nvcc"
        answers = 'case "$*" in --version|*any.cu) echo ", V13.0"; echo "#$ TOP=/"; exit;; esac'
        own = {"ULPGATE_NVCC": str(nvcc), "ULPGATE_CACHE": str(self.folder / "cache")}
        for script, settings, cause in [
            ("", {"ULPGATE_NVCC": "/absent"}, "machine"),
            ("", {"PATH": "/absent"}, "machine"),
            ("", {"ULPGATE_CACHE": "/dev/null/cache"}, "machine"),
            ("exit 1", own, "machine"),
            (f"{answers}; echo Segmentation fault; exit 139", own, "machine"),
            (f"{answers}; kill -KILL $$", own, "machine"),
            (
                f"{answers}; echo 'a.s: Fatal error: No space left on device'; exit 1",
                own,
                "machine",
            ),
            (f"{answers}; echo 'cc1plus: out of memory allocating 8'; exit 1", own, "machine"),
            (f"{answers}; echo 'a.cu(1): error: expected a type'; exit 1", own, "compile"),
        ]:
            nvcc.write_text(f"#!/bin/sh\n{script}\n")
            nvcc.chmod(0o755)
            for expect in "error", f"error/{cause}":
                with self.subTest(script=script, settings=settings, expect=expect):
                    alone = ("original:\n  source: original.c\n  run: scale(y, x, gain, n);\n", "")
                    self.add_case("a", alone, ("tags:", f"expect: {expect}\ntags:"))
                    status = 2 if cause == "machine" else 0
                    said = self.check(status, "a", env={**os.environ, **settings})
                    self.assertIn(f"error ({cause})", said)

    def test_the_summary_says_what_ran_where(self):
        run = json.loads(STORED.read_text())
        for case, name in zip(run["cases"], ["H200", "A100", "H200"], strict=False):
            case.update(device="gpu", device_name=name)
        run["cases"][3]["why_emulated"] = "a reason"
        (self.folder / "r.json").write_text(json.dumps(run))
        line = "device: 2 cases on H200; 1 case on A100; 1 case emulated (a reason)"
        for form in (), *((form, "-") for form in FORMATS[1:]):
            self.assertIn(line, self.ulpgate(3, "report", "r.json", *form).stdout)
        self.add_case("a", ("n: 100", "n: [1, 2]"))
        line = "device: emulated (no GPU ran): 2 cases emulated (as asked)"
        self.assertIn(line, self.check(0, "a"))


if __name__ == "__main__":
    unittest.main(verbosity=2)
