"""`check --search`, its witnesses, and `budget --search`."""

import json
import re
import shutil
import unittest

import jsonschema
from command import EMULATED, ROOT, CommandTest

DATA = ROOT / "tests/cli/slips"
SLIPS = re.findall(r"^    (\w+),$", (DATA / "slips.h").read_text(), re.MULTILINE)
SCHEMA = json.loads((ROOT / "reports/result.schema.json").read_text())
# Each search ends at its bug or by a count, so the machine's speed decides nothing.
AMPLE, BRIEF = "--search=200", "--search-inputs=40"


class SearchTest(CommandTest):
    def write_case(self, slip, *edits, name="case"):
        text = (DATA / "case.yaml").read_text().replace("slip: 0", f"slip: {SLIPS.index(slip)}")
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new)
        shutil.copytree(DATA, self.folder / name, dirs_exist_ok=True)
        (self.folder / name / "case.yaml").write_text(text)

    def search(self, status, slip, *edits, options=()):
        self.write_case(slip, *edits)
        words = [
            "check",
            "case",
            *EMULATED,
            AMPLE,
            *([] if status else [BRIEF]),
            *options,
            "--json",
            "-",
        ]
        report = json.loads(self.ulpgate(status, *words).stdout)
        jsonschema.validate(report, SCHEMA)
        return report["cases"][0]

    def witness_of(self, slip, *edits, cause="logic"):
        """Its words. The case's own input must pass, and a replay must give the same finding."""
        result = self.search(3, slip, *edits)
        (witness,) = result["search"]["witnesses"]
        self.assertIn("own input gives `pass`", " ".join(result["remarks"]))
        (again,) = self.cases(3, "check", "--witness", witness["file"], *EMULATED)
        for key in ("cause", "file", "line", "message"):
            self.assertEqual(again["findings"][0][key], result["findings"][0][key])
        self.assertEqual(result["findings"][0]["cause"], cause)
        return witness["words"]


def vary(text):
    return "buffers:", f"vary: {text}\nbuffers:"


class Bugs(SearchTest):
    def test_a_size_is_shrunk_to_the_smallest_with_the_same_cause(self):
        self.assertEqual(self.witness_of("GRID_ROUNDED_DOWN"), "n = 33")
        self.assertEqual(self.witness_of("GUARD_MISSING", cause="out-of-bounds"), "n = 1")

    def test_a_zero_a_tie_and_an_integer_are_found_and_said(self):
        self.assertEqual(self.witness_of("DIVIDES_BY_ZERO"), "n = 1, x[0] = 0")
        self.assertEqual(self.witness_of("THRESHOLD_INCLUDED"), "n = 1, x[0] = 0.375")
        self.assertEqual(self.witness_of("RARE_INTEGER"), "n = 1, key[0] = 40961")

    def test_a_line_is_sought_among_more_elements_than_the_witness_has(self):
        (witness,) = self.search(3, "THRESHOLD_INCLUDED")["search"]["witnesses"]
        text = (self.folder / witness["file"]).read_text()
        self.assertIn("set: {n: 1}\nwider: {n: 64}\nevery: 5\n", text)

    def test_nested_branches_are_flipped_through_the_expression_around_a_draw(self):
        words = self.witness_of("NESTED_RARE_BRANCH")
        x, z = map(float, re.fullmatch(r"n = 1, x\[0\] = (.*), z\[0\] = (.*)", words).groups())
        self.assertAlmostEqual(x * z, 0.6183, delta=2e-6)

    def test_many_elements_move_together_where_they_must(self):
        fixed = vary("{}")
        self.assertRegex(self.witness_of("MAXIMUM_STARTS_AT_ZERO", fixed), r"^x\[.*more elements$")
        self.assertRegex(self.witness_of("RARE_SUM", fixed), r"^x\[.*more elements$")

    def test_the_same_witness_is_found_on_any_number_of_cores(self):
        found = [
            self.search(3, "NESTED_RARE_BRANCH", options=("--jobs", jobs))["search"]
            for jobs in "13"
        ]
        self.assertEqual(found[0], found[1])

    def test_a_param_that_is_compiled_in_is_built_anew(self):
        flags = "  source: port.cu\n", "  source: port.cu\n  flags: -DUNUSED=${n}\n"
        self.assertEqual(self.witness_of("GRID_ROUNDED_DOWN", vary("{n: [40]}"), flags), "n = 40")

    def test_a_bug_on_the_cases_own_input_has_a_witness_too(self):
        result = self.search(3, "GRID_ROUNDED_DOWN", options=("--set", "n=50"))
        (witness,) = result["search"]["witnesses"]
        self.assertEqual(witness["words"], "the case's own input")
        self.ulpgate(3, "check", "--witness", witness["file"], *EMULATED)


class Domain(SearchTest):
    def test_vary_keeps_the_search_to_what_the_case_allows(self):
        result = self.search(0, "GRID_ROUNDED_DOWN", vary("{n: {from: 32, to: 4 * 32, step: 32}}"))
        self.assertGreater(result["search"]["inputs"], 2)
        self.search(0, "DIVIDES_BY_ZERO", ("uniform(-1, 1)", "uniform(-1, 0)"))

    def test_a_param_follows_the_one_that_it_is_made_of(self):
        derived = "n: 64}", "warps: 2, n: 32 * warps}"
        self.assertIn(
            "varied warps, x", " ".join(self.search(0, "GUARD_MISSING", derived)["remarks"])
        )

    def test_an_input_that_the_original_fails_on_is_no_witness(self):
        self.assertGreater(self.search(0, "ORIGINAL_OVERRUNS")["search"]["outside"], 0)
        self.search(0, "ORIGINAL_IS_SINGULAR")
        (self.folder / "zero.yaml").write_text("draws: {x: {3: 0}}\n")
        self.ulpgate(3, "check", "case", "--witness", "zero.yaml", *EMULATED)

    def test_an_empty_grid_that_spoils_nothing_is_a_warning(self):
        result = self.search(0, "GRID_MAY_BE_EMPTY", vary("{n: [1]}"))
        (warning,) = (each for each in result["warnings"] if each["cause"] == "launch")
        self.assertEqual(warning["file"], "port.cu")
        self.assertIn("with n = 1 this launch is refused", warning["message"])

    def test_coverage_is_that_of_all_the_inputs(self):
        searched = self.search(0, "FAITHFUL")["coverage"]
        own = self.cases(0, "check", "case", *EMULATED)[0]["coverage"]
        self.assertGreater(
            searched["port"]["directions"]["visited"], own["port"]["directions"]["visited"]
        )

    def test_a_case_with_nothing_to_vary_says_so(self):
        fills = ("uniform(-1, 1)", "i"), ("uniform(-2, 0)", "1"), ("randint(0, 1000000)", "i")
        result = self.search(0, "FAITHFUL", vary("{}"), *fills)
        self.assertEqual(result["search"]["end"], "inputs")
        self.assertIn("nothing to vary", json.dumps(result["warnings"]))


class Rounding(SearchTest):
    def test_the_worst_input_is_a_warning_whose_witness_drifts(self):
        result = self.search(
            0,
            "CANCELS",
            vary("{}"),
            ("4096", "100"),
            ("  source: port.cu\n", "  source: port.cu\n  flags: -fmad=false\n"),
            options=("--search-inputs=120",),
        )
        (output,) = result["outputs"]
        self.assertGreater(output["searched"]["max_ulp"], 100)
        self.assertLess(output["gpu"]["max_ulp"], 100)
        (witness,) = result["search"]["witnesses"]
        self.assertEqual((result["verdict"], witness["output"]), ("pass", "y"))
        (again,) = self.cases(1, "check", "--witness", witness["file"], *EMULATED)
        self.assertEqual(again["outputs"][0]["gpu"]["max_ulp"], output["searched"]["max_ulp"])

    def test_a_budget_is_proposed_from_the_worst_input(self):
        self.write_case("CANCELS")
        text = self.ulpgate(0, "budget", "case", *EMULATED, "--seeds", "1", AMPLE, BRIEF).stdout
        self.assertRegex(text, r"y: \{(abs|ulp): .*\}  # worst input found")
        self.write_case("DIVIDES_BY_ZERO")
        said = self.ulpgate(3, "budget", "case", *EMULATED, "--seeds", "1", AMPLE).stderr
        self.assertIn("x[0] = 0", said)


class Files(SearchTest):
    def test_witnesses_go_where_they_are_asked_to_and_move_with_their_case(self):
        self.write_case("GUARD_MISSING", name="tree/a")
        self.write_case("GRID_ROUNDED_DOWN", name="tree/b")
        said = self.ulpgate(2, "check", "tree", AMPLE, "--witness", "one.yaml").stderr
        self.assertIn("several cases need a folder", said)
        self.ulpgate(2, "check", "tree/a", AMPLE, "--witness", "tree/a/port.cu")
        self.ulpgate(3, "check", "tree", AMPLE, *EMULATED, "--witness", "tree/found/")
        self.ulpgate(3, "check", "tree/a", AMPLE, *EMULATED, "--witness", "tree/one.yaml")
        moved = (self.folder / "tree").rename(self.folder / "moved")
        files = [moved / "one.yaml", *(moved / "found").iterdir()]
        self.assertEqual(len(files), 3)
        for file in files:
            self.ulpgate(3, "check", "--witness", str(file), *EMULATED)

    def test_a_witness_that_does_not_fit_is_refused_with_the_cause(self):
        self.write_case("FAITHFUL")
        for text, words in [
            ("draws: {x: {3: 1}}", "cannot draw 1 for x[3]"),
            ("draws: {key: {3: 0.5}}", "only whole numbers"),
            ("draws: {x: {64: 0}}", "draws nothing for x[64]"),
            ("draws: {y: {0: 0}}", "no draw 1 in a fill of 'y'"),
            ("draws:\n  x: {0..3: 0, 2: 0}", "w.yaml:2: draws.x.2: element 2 already"),
            ("draws: {x: {first: 0}}", "expected an index"),
            ("draws: {x: {0: nan}}", "finite number"),
            ("draws: {x: {0..99999999999: 0}}", "over the limit"),
            ("witness: 2", "needs a later ulpgate"),
            ("darws: {}", "did you mean 'draws'"),
        ]:
            with self.subTest(text):
                (self.folder / "w.yaml").write_text(text)
                self.assertIn(words, self.ulpgate(2, "check", "case", "--witness", "w.yaml").stderr)

    def test_a_witness_may_give_the_included_end_as_the_case_writes_it(self):
        self.write_case("FAITHFUL", ("uniform(-1, 1)", "uniform(0.04, 1)"))
        (self.folder / "w.yaml").write_text("draws: {x: {0: 0.04}}")
        self.ulpgate(0, "check", "case", "--witness", "w.yaml", *EMULATED)

    def test_a_mistake_in_vary_names_its_line(self):
        for text, words in [
            ("{m: {from: 1, to: 2}}", "no param 'm'"),
            ("{n: {from: 1}}", "'to' is missing"),
            ("{n: {from: 3, to: 2}}", "above 'to'"),
            ("{n: {from: 1, to: 2.5}}", "whole numbers"),
            ("{n: {from: 1, to: 2, step: 0}}", "step above 0"),
            ("{n: 4}", "expected a range"),
        ]:
            with self.subTest(text):
                self.write_case("FAITHFUL", vary(text))
                (finding,) = self.cases(2, "check", "case")[0]["findings"]
                self.assertEqual(finding["line"], 2)
                self.assertIn(words, finding["message"])


if __name__ == "__main__":
    unittest.main()
