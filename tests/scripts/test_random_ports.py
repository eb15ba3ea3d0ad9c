"""scripts/random_ports.py computes what a compiler does, labels as by hand, and can fail."""

import ctypes
import itertools
import os
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

from generation import edits, labels
from generation.arithmetic import Inputs, Reading, Side, nearest
from generation.labels import Ambiguous, Labeller
from generation.ports import labelled_ports
from generation.programs import Program
from generation.staging import function
from generation.tree import PI, X, Y, literal, make, walk

SCRIPT = Path(os.environ["ULPGATE_SOURCE"], "scripts/random_ports.py")
C_TYPES = {"int": ctypes.c_int, "float": ctypes.c_float, "double": ctypes.c_double}


def labeller(original, *values, original_type="float", golden=""):
    x = tuple(nearest(Fraction(value), "float") for value in values)
    inputs = Inputs(x, x[::-1])
    return Labeller(Program(0, "", original, inputs, "float", original_type, False, golden))


def gate(op, threshold="0.1"):
    return make("?", make(op, X, literal(threshold)), X, literal("0"))


def times(text):
    return make("*", literal(text), X)


class Arithmetic(unittest.TestCase):
    def test_a_tie_rounds_to_even(self):
        for odd, even in (2**24 + 1, 2**24), (2**24 + 3, 2**24 + 4):
            self.assertEqual(nearest(Fraction(-odd), "float"), -even)

    def test_a_fused_product_is_not_rounded(self):
        x = Fraction(4097, 4096)
        side = Side(Inputs((x,), (1 + Fraction(1, 2048),)), "float")
        rest = make("-", make("*", X, X), Y)
        self.assertEqual(side.values(rest, Reading.WRITTEN)[0].number, 0)
        self.assertEqual(side.values(rest, Reading.FUSED_LEFT)[0].number, Fraction(1, 2**24))

    def test_every_result_as_written_is_what_gcc_gives(self):
        sides = {}
        for port in itertools.islice(labelled_ports(2, Counter()), 60):
            program = port.program
            sides[f"original_{program.number}"] = program
            as_port = replace(program, original=port.expression, original_type=program.port_type)
            sides[f"port_{port.number}"] = as_port
        source = "".join(function(name, p.original, p, False) for name, p in sides.items())
        library = Path(self.enterContext(tempfile.TemporaryDirectory()), "sides.so")
        command = ["gcc", "-shared", "-fPIC", "-ffp-contract=off", "-xc", "-", "-lm", "-o", library]
        subprocess.run(command, input="#include <math.h>\n" + source, text=True, check=True)
        compiled = ctypes.CDLL(str(library))
        for name, program in sides.items():
            real, inputs = C_TYPES[program.original_type], program.inputs
            x, y = ((real * len(column))(*map(float, column)) for column in (inputs.x, inputs.y))
            out = ((ctypes.c_int if program.is_integer else real) * len(x))()
            param = C_TYPES[inputs.param_type](float(inputs.param)).value
            compiled[name](x, y, out, real(param), len(x))
            has_exp = any(node.op == "exp" for node in walk(program.original))
            side = Side(inputs, program.original_type)
            for got, want in zip(out, labels.results(program, side, program.original), strict=True):
                number, bound, _ = want[Reading.WRITTEN]
                self.assertLessEqual(abs(Fraction(got) - number), 2 * bound * has_exp, name)


class Labels(unittest.TestCase):
    def test_strictness_is_wrong_only_where_an_input_ties(self):
        tied = labeller(gate(">"), "0.1", "0.2")
        self.assertEqual(tied.wrong(gate(">="), {}), labels.WRONG)
        self.assertEqual(tied.faithful(gate(">"), {"ulp": 0}), labels.UNROUNDED)
        self.assertRaises(Ambiguous, tied.faithful, gate(">="), {})
        self.assertRaises(Ambiguous, labeller(gate(">"), "0.2").wrong, gate(">="), {})

    def test_a_tie_that_only_one_type_has_gets_no_label(self):
        mixed = labeller(gate(">"), "0.1", original_type="double")
        self.assertRaises(Ambiguous, mixed.faithful, gate(">"), {})
        mixed = labeller(gate("<"), "0.1", original_type="double")
        self.assertRaises(Ambiguous, mixed.wrong, gate("<="), {})

    def test_a_tie_that_only_rounding_makes_is_not_wrong(self):
        def at_least(op):
            return make("?", make(op, times("3"), literal("0.3")), X, literal("0"))

        self.assertRaises(Ambiguous, labeller(at_least(">"), "0.1").wrong, at_least(">="), {})

    def test_a_folded_constant_is_faithful_and_a_short_one_wrong(self):
        volume = make("/", make("*", make("*", literal("4"), X), PI), literal("3"))
        sphere = labeller(volume, "1.7", "0.3")
        folded = {edits.fold_all(Random(seed), volume, {}) for seed in range(20)}
        spellings = {node.args[0].spellings[0] for node in folded}
        self.assertEqual(spellings, {"4.188790", "4.1887902", "4.18879020"})
        for node in folded:
            self.assertEqual(sphere.faithful(node, {"ulp": 16}), labels.WITHIN)
        self.assertEqual(sphere.wrong(times("4.189"), {}), labels.WRONG)
        self.assertRaises(Ambiguous, sphere.wrong, times("4.188791"), {})

    def test_cancellation_is_over_budget_unless_the_original_cancels_too(self):
        lossy = make("-", make("+", X, literal("4096")), literal("4096"))
        self.assertEqual(labeller(X, "0.1").faithful(lossy, {"ulp": 4}), labels.OVER)
        self.assertEqual(labeller(lossy, "0.1").faithful(lossy, {"ulp": 4}), labels.BORDERLINE)
        self.assertRaises(Ambiguous, labeller(lossy, "0.1", golden="txt").faithful, X, {})

    def test_a_golden_array_shows_only_what_is_over_budget(self):
        golden = labeller(X, "1", "1e-9", golden="txt")
        spoilt = dict(edits.spoilt_when_small(X, "1e-6"))["wrong sign when small"]
        self.assertEqual(golden.wrong(spoilt, {"ulp": 8}), labels.WRONG)
        self.assertRaises(Ambiguous, golden.wrong, spoilt, {"norm": 1e-6})


class Script(unittest.TestCase):
    def campaign(self, status, for_wrong, for_faithful):
        """With a stand-in for ulpgate, which answers by the label that a case is described with."""
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        program = self.folder / "ulpgate"
        program.write_text(f"""#!/bin/sh
            case $(head -n 1 "$2/case.yaml") in
                *'"wrong'*) verdict={for_wrong} ;;
                *'over budget'*) verdict=drift ;;
                *) verdict={for_faithful} ;;
            esac
            [ $verdict = crash ] || echo '{{"cases": [{{"verdict": "'$verdict'", "reason": ""}}]}}'
        """)
        program.chmod(0o755)
        command = [sys.executable, "-B", SCRIPT, "--ulpgate", program, "--count", "8"]
        done = subprocess.run(
            [*command, "--work", self.folder], capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_right_verdicts_succeed(self):
        self.assertIn("8 ports: 0 wrong verdicts, 0 errors", self.campaign(0, "bug", "pass"))

    def test_each_kind_of_miss_fails(self):
        for verdicts, named in [
            (("drift", "pass"), "drift, but wrong"),
            (("bug", "bug"), "bug, but faithful"),
            (("bug", "drift"), "drift, but faithful, within budget"),
            (("undecided", "pass"), "0 wrong verdicts, 0 errors"),
            (("crash", "pass"), "no result"),
            (("error", "error"), "errors in a row"),
        ]:
            with self.subTest(named):
                self.assertIn(named, self.campaign(1, *verdicts))

    def test_a_miss_is_left_as_a_case_with_one_kernel(self):
        text = self.campaign(1, "pass", "pass")
        case = min(self.folder.glob("seed-1/alone/*"))
        self.assertIn(f" check {case} ", text)
        self.assertEqual((case / "port.cu").read_text().count("__global__"), 1)


if __name__ == "__main__":
    unittest.main()
