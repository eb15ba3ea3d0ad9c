"""The JSON Schema for results describes what ulpgate writes, and all of it."""

import json
import re
import unittest

import jsonschema
from command import ROOT, STORED, CommandTest


class Schema(CommandTest):
    def test_a_result_fits_the_schema(self):
        again = json.loads(self.ulpgate(3, "report", STORED, "--json", "-").stdout)
        schema = json.loads((ROOT / "reports/result.schema.json").read_text())
        jsonschema.validate(again, schema)
        for name in "case", "output", "errors", "finding":
            schema["$defs"][name]["additionalProperties"] = False
        jsonschema.validate(again, schema)
        causes = re.findall(r'\{"([a-z-]+)", UG_', (ROOT / "base/finding.c").read_text())
        self.assertCountEqual(schema["$defs"]["finding"]["properties"]["cause"]["enum"], causes)


if __name__ == "__main__":
    unittest.main()
