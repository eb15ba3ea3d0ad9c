"""The JSON Schema for case files accepts the shipped cases and refuses common mistakes."""

import json
import unittest
from pathlib import Path

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "harness/case/case.schema.json").read_text())
EVERY_KEY = ROOT / "tests/fuzz/seeds/case/full.yaml"


class Schema(unittest.TestCase):
    def test_every_shipped_case_is_valid(self):
        for path in [EVERY_KEY, *(ROOT / "cases").rglob("case.yaml")]:
            with self.subTest(path):
                jsonschema.validate(yaml.safe_load(path.read_text()), SCHEMA)

    def test_a_draft_with_guesses_is_valid(self):
        case = yaml.safe_load(EVERY_KEY.read_text())
        case["confirm"], case["port"]["confirm"] = "the sizes", ["the grid", "the block"]
        jsonschema.validate(case, SCHEMA)
        case["confirm"] = {"sizes": True}
        self.assertRaises(jsonschema.ValidationError, jsonschema.validate, case, SCHEMA)

    def test_a_mistake_is_invalid(self):
        for right, wrong in [
            ("params:", "parms:"),
            ("type: half", "type: flaot"),
            ("ulp: 4", "ulps: 4"),
            ("ulp: 4", "ulp: -4"),
            ("outliers: 0.1", "outliers: 10"),
            ("memory: host", "memory: managed"),
            ("expect: drift", "expect: drfit"),
            ("cause: race, ", ""),
        ]:
            with self.subTest(wrong), self.assertRaises(jsonschema.ValidationError):
                text = EVERY_KEY.read_text().replace(right, wrong)
                jsonschema.validate(yaml.safe_load(text), SCHEMA)


if __name__ == "__main__":
    unittest.main()
