"""`ulpgate sweep` as a user runs it. usage: test_command.py ULPGATE"""

import json
import subprocess
import sys
import unittest

ULPGATE = sys.argv.pop(1)


def sweep(*arguments):
    command = [ULPGATE, "sweep", "--device", "emulated", "--samples", "1024", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


class Sweep(unittest.TestCase):
    def test_an_emulated_sweep_says_that_it_sampled_and_used_no_gpu(self):
        done = sweep("x * x * x", "--range", "1:4", "--ulp", "2")
        self.assertEqual(done.returncode, 0, done.stderr)
        for words in ["at least", "no sample over budget", "sampled", "no GPU ran"]:
            self.assertIn(words, done.stdout)

    def test_the_json_has_every_binade_and_exact_arguments(self):
        done = sweep("x * x * x", "--range", "-3:-1", "--ulp", "0.5", "--json", "-")
        self.assertEqual(done.returncode, 1, done.stderr)
        (result,) = json.loads(done.stdout)["sweeps"]
        rows = result["binades"]
        self.assertEqual([(row["sign"], row["exponent"]) for row in rows], [(-1, 1), (-1, 0)])
        self.assertEqual(result["max_ulp"], max(row["max_ulp"] for row in rows))
        self.assertEqual(float.fromhex(result["want"]), float.fromhex(result["x"]) ** 3)

    def test_flags_reach_the_compiler(self):
        options = ["x * 0.5f", "--range", "0x1p-126:0x1p-125", "--ulp", "0.5"]
        self.assertEqual(sweep(*options).returncode, 0)
        self.assertEqual(sweep(*options, "--flags", "-O2 -ftz=true").returncode, 1)

    def test_a_library_function_is_held_to_its_documented_bound(self):
        done = sweep("--cuda-math", "logf", "--json", "-")
        self.assertEqual(done.returncode, 0, done.stderr)
        (result,) = json.loads(done.stdout)["sweeps"]
        self.assertEqual((result["expression"], result["budget"]), ("logf(x)", 1.5))
        self.assertGreater(result["max_ulp"], 0.5)

    def test_a_mistake_is_an_error_that_names_it(self):
        for arguments, words in [
            ([], "give an expression"),
            (["x", "--range", "2:1"], "--range takes A:B"),
            (["x", "--range", "1,2"], "--range takes A:B"),
            (["x", "--type", "int"], "not int"),
            (["x", "--source", "lost.cu"], "lost.cu: cannot read"),
            (["x", "--flags", "'-O2"], "quote is not closed"),
            (["--cuda-math", "nothing"], "no function named nothing"),
            (["--cuda-math", "--ulp", "1"], "brings its own"),
        ]:
            with self.subTest(arguments):
                done = sweep(*arguments)
                self.assertEqual(done.returncode, 2)
                self.assertIn(words, done.stderr)


if __name__ == "__main__":
    unittest.main()
