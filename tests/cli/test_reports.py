"""What `report` and `compare` write, read by other people's parsers, and the command line itself."""

import html.parser
import json
import os
import pty
import re
import resource
import shlex
import shutil
import subprocess
import unittest
import urllib.parse
import xml.etree.ElementTree as ET

import markdown_it
import numpy as np
from command import ROOT, STORED, ULPGATE, CommandTest

HOSTILE = "<img src=x>&amp;\"'|é漢*_`[a](b)]]></script>%s\\"
FREE_TEXT = {"name", "reason", "file", "message", "hint", "label", "text", "toolkit", "command"}


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, [name for name, _ in attrs]))

    def handle_data(self, data):
        self.text += data


def marked(value, mark, key=None):
    """The stored result, with `mark` added to every piece of users' text."""
    if isinstance(value, dict):
        return {k: marked(v, mark, k) for k, v in value.items()}
    if isinstance(value, list):
        return [marked(v, mark, "text") for v in value]
    return value + mark if isinstance(value, str) and key in FREE_TEXT else value


class Reports(CommandTest):
    def render(self, form, mark=""):
        (self.folder / "in.json").write_text(
            json.dumps(marked(json.loads(STORED.read_text()), mark))
        )
        return self.ulpgate(3, "report", "in.json", f"--{form}", "-").stdout

    def assert_stays_text(self, to_page):
        plain, hostile = to_page("MARK"), to_page(HOSTILE)
        self.assertEqual(hostile.tags, plain.tags)
        self.assertEqual(hostile.text, plain.text.replace("MARK", HOSTILE))
        self.assertGreater(plain.text.count("MARK"), 10)

    def test_a_stored_result_reads_back_whole(self):
        again, stored = json.loads(self.render("json")), json.loads(STORED.read_text())
        self.assertEqual(again["cases"], stored["cases"])

    def test_text_stays_text_in_html(self):
        self.assert_stays_text(lambda mark: Page(self.render("html", mark)))

    def test_text_stays_text_in_markdown(self):
        parser = markdown_it.MarkdownIt("commonmark").enable(["table", "strikethrough"])
        self.assert_stays_text(lambda mark: Page(parser.render(self.render("markdown", mark))))

    def test_junit_counts_failures_and_keeps_text(self):
        suite = ET.fromstring(self.render("junit", HOSTILE + "\x01"))[0]
        self.assertEqual(
            [suite.get(key) for key in ("tests", "failures", "errors")], ["4", "2", "0"]
        )
        self.assertEqual(len(suite.findall("testcase/failure")), 2)
        self.assertTrue(suite[0].get("name").endswith(HOSTILE + "\ufffd"))

    def test_sarif_points_at_the_line_and_suppresses_what_is_expected(self):
        (run,) = json.loads(self.render("sarif", HOSTILE))["runs"]
        rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
        self.assertEqual(rules, {entry["ruleId"] for entry in run["results"]})
        race = next(entry for entry in run["results"] if entry["ruleId"] == "race")
        place = race["locations"][0]["physicalLocation"]
        self.assertTrue(urllib.parse.unquote(place["artifactLocation"]["uri"]).endswith(HOSTILE))
        self.assertIn("=", place["region"]["snippet"]["text"])
        self.assertEqual(race["level"], "error")
        self.assertEqual({len(entry["suppressions"]) for entry in run["results"]}, {0, 1})

    def test_sarif_has_canonical_uris_and_what_code_scanning_requires(self):
        (self.folder / "deep/case").mkdir(parents=True)
        (self.folder / "link").symlink_to("deep/case")
        stored = json.loads(STORED.read_text())
        for case in stored["cases"]:
            case["root"] = str(self.folder / "link")
            for finding in case["findings"]:
                finding["file"] = ".././/k.cu" if finding["cause"] == "race" else "/no/../k.cu"
        (self.folder / "in.json").write_text(json.dumps(stored))
        (run,) = json.loads(self.ulpgate(3, "report", "in.json", "--sarif", "-").stdout)["runs"]
        for rule in run["tool"]["driver"]["rules"]:
            for key in "shortDescription", "fullDescription", "help":
                self.assertTrue(0 < len(rule[key]["text"]) <= 1024)
        places = {e["ruleId"]: e["locations"][0]["physicalLocation"] for e in run["results"]}
        self.assertEqual(places["rounding"]["artifactLocation"], {"uri": "file:///k.cu"})
        file = places["race"]["artifactLocation"]
        self.assertEqual(file["uri"], "deep/k.cu")
        base = run["originalUriBaseIds"][file["uriBaseId"]]["uri"]
        self.assertEqual(base, self.folder.as_uri() + "/")
        region = {"startLine", "startColumn", "endLine", "endColumn"}
        self.assertLessEqual(region, set(places["race"]["region"]))
        prints = {e["partialFingerprints"]["primaryLocationLineHash"] for e in run["results"]}
        self.assertEqual(len(prints), len(run["results"]))

    def test_the_page_loads_nothing_and_sorts_and_filters(self):
        page = self.render("html")
        self.assertNotRegex(page, r"https?:|src=|url\(|@import")
        if not shutil.which("chromium"):
            self.skipTest("no chromium")
        script = (ROOT / "tests/cli/click.js").read_text()
        path = self.folder / "r.html"
        path.write_text(page.replace("</body>", f"<script>{script}</script></body>"))
        flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --dump-dom"
        browser = [
            "chromium",
            *flags.split(),
            f"--user-data-dir={self.folder}/profile",
            path.as_uri(),
        ]
        dom = subprocess.run(browser, capture_output=True, text=True, check=True).stdout
        seen = json.loads(re.search("<title>(.*)</title>", dom)[1])
        self.assertEqual(seen["byName"], sorted(seen["all"]))
        self.assertEqual(seen["byNameAgain"], sorted(seen["all"], reverse=True))
        self.assertEqual(seen["errors"], sorted(seen["errors"], reverse=True))
        self.assertEqual((len(seen["failures"]), len(seen["races"]), seen["cases"]), (2, 1, 1))

    def test_two_runs_are_set_side_by_side(self):
        run = json.loads(STORED.read_text())
        for case in run["cases"]:
            case["port_flags"] = "--use_fast_math"
            for output in case["outputs"]:
                output["gpu"]["max_ulp"] *= 3
        (self.folder / "fast.json").write_text(json.dumps(run))
        for form in (), ("--markdown", "-"), ("--html", "-"):
            text = self.ulpgate(3, "report", STORED, "fast.json", *form).stdout
            self.assertIn("(x3)", text)
            self.assertIn("use_fast_math", text)
        done = self.ulpgate(3, "report", "fast.json", "--baseline", STORED)
        self.assertIn("pass, worse than the baseline", done.stdout)

    def test_a_full_disk_is_an_error_and_leaves_the_old_file(self):
        done = self.ulpgate(2, "report", STORED, "--html", "/dev/full")
        self.assertIn("No space left", done.stderr)
        (self.folder / "r.html").write_text("old")

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        done = self.ulpgate(2, "report", STORED, "--html", "r.html", preexec_fn=limit)
        self.assertIn("r.html: cannot write", done.stderr)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old"])
        with open("/dev/full", "w") as full:
            self.assertEqual(subprocess.call([ULPGATE, "--version"], stdout=full, stderr=full), 2)

    def test_colour_is_for_a_terminal_without_no_color(self):
        for no_color, coloured in ("", True), ("1", False):
            terminal, device = pty.openpty()
            env = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
            with subprocess.Popen([ULPGATE, "report", STORED], stdout=device, env=env) as process:
                self.assertEqual(b"\x1b[" in os.read(terminal, 100), coloured)
                process.kill()
            os.close(terminal)
            os.close(device)
        self.assertNotIn("\x1b", self.render("html", "\x1b[2J"))
        self.assertNotIn("\x1b", self.ulpgate(3, "report", "in.json").stdout)

    def test_a_cmocka_assertion_prints_the_worst_element(self):
        command = [os.environ["ULPGATE_LIBRARY_TEST"], "--fail"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("got[1] = 1.00000036", done.stderr)

    def test_compare_reads_what_numpy_writes(self):
        want = np.arange(1, 7, dtype=np.float64).reshape(2, 3)
        got = want.astype(np.float16)
        got[1, 0] += np.float16(3 * 2**-8)
        np.save(self.folder / "it's got.npy", np.asfortranarray(got.astype(">f2")))
        np.savetxt(self.folder / "want.txt", want)
        self.ulpgate(0, "compare", "it's got.npy", "want.txt", "--ulp", "3")
        (case,) = self.cases(1, "compare", "it's got.npy", "want.txt", "--ulp", "2.9")
        errors = case["outputs"][0]["gpu"]
        self.assertEqual((errors["max_ulp"], errors["worst_index"], errors["type"]), (3, 3, "half"))
        self.assertEqual(shlex.split(case["command"])[2], "it's got.npy")

    def test_compare_refuses_columns_in_another_order(self):
        for name, text in ("a", "x,y\n1,2\n"), ("b", "Y,X\n2,1\n"), ("c", "u,y\n1,2\n"):
            (self.folder / name).write_text(text)
        self.assertIn("--column", self.ulpgate(2, "compare", "a", "b").stderr)
        self.ulpgate(0, "compare", "a", "c")


class CommandLine(CommandTest):
    def test_a_mistake_says_what_was_wanted(self):
        for words, says in [
            ("chekc", "did you mean 'check'"),
            ("check", "usage: ulpgate check CASE"),
            ("check . --devcie gpu", "did you mean '--device'"),
            ("check . --device tpu", "auto, gpu, gpu:N or emulated"),
            ("check . --jobs 0", "from 1"),
            ("check . --shard 3/2", "I from 1 to N"),
            ("check . --json", "--json needs a value"),
            ("check . --json a --html a", "two reports"),
            ("check . --json .", "Is a directory"),
            ("check . --baseline absent.json", "absent.json: cannot read"),
            ("bisect . --param n --from 2 --to 1", "larger"),
            ("compare a b --ulp -1", "0 or more"),
            ("compare a b --tag x", "no option '--tag'"),
        ]:
            with self.subTest(words):
                self.assertIn(says, self.ulpgate(2, *words.split()).stderr)

    def test_the_manual_and_the_completion_know_every_option(self):
        manual = (ROOT / "docs/ulpgate.1").read_text().replace("\\-", "-")
        commands = self.complete("")
        self.assertIn("bisect", commands)
        for command in commands:
            self.assertIn(f"ulpgate {command}", manual)
            for option in self.complete(command, "--"):
                self.assertIn(option, manual)
        self.assertEqual(self.complete("check", "--sh"), ["--shard"])
        self.assertEqual(self.complete("check", "--device", "e"), ["emulated"])

    def complete(self, *words):
        script = (
            '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _ulpgate; echo "${COMPREPLY[@]}"'
        )
        shell = ["bash", "-c", script, ROOT / "harness/cli/completion.bash", ULPGATE, *words]
        return subprocess.check_output(shell, text=True).split()


if __name__ == "__main__":
    unittest.main(verbosity=2)
