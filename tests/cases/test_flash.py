"""The flash's MPFR run and its port, read through --dump, against the figures in data/."""

import csv
import math
import shutil
import tempfile
import unittest
from pathlib import Path

import numpy as np
from checking import SOURCE, check

DATA = Path(__file__).with_name("data")
FLUIDS = ["water", "co2"]
PAIRS = [("p", "T"), ("rho", "T"), ("s", "T"), ("rho", "u"), ("Q", "T")]
PT, DT, ST, DU, QT = range(5)
OK, BAD_QUALITY, OUT_OF_RANGE, NOT_CONVERGED, CRITICAL = range(5)
PATHS = ["reference", "gpu"]
DERIVATIVES = ["dpdrho_u", "dpdu_rho", "dTdrho_u", "dTdu_rho", "c2"]
CELL_OUTPUTS = ["p", "T", "s", *DERIVATIVES, "c2_vapour"]
STATE = ["rho", "u", "Q", *CELL_OUTPUTS]

# Each region's tolerances, for these groups of outputs. They are relative, except for Q.
GROUPS = [["T", "p"], ["rho", "u", "s"], ["Q"], DERIVATIVES, ["c2_vapour"]]
ORDINARY = [1e-11, 1e-9, 1e-11, 1e-9, 1e-11]
COLD_FROM_ENTROPY = [1e-11, 1e-7, 1e-11, 3e-4, 1e-7]
COLD = ["near-triple", "density-anomaly"]
TOLERANCES = {
    **dict.fromkeys(COLD, (1e-11, 1e-10, 1e-11, 1e-7, 1e-11)),
    "near-critical": [1e-11, 1e-9, 1e-8, 1e-7, 1e-9],
    "critical-core": [1e-9, 1e-5, 1e-3, 2e-3, 1e-6],
}


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def allowed_error(row, pair, name):
    """None where the row does not determine this output."""
    if pair == ST and row["sT_roots"] != "1" and name not in ("s", "T"):
        return None
    if row["region"] == "saturated" and pair != QT and name not in GROUPS[0] + GROUPS[1]:
        return None
    is_loose = pair == ST and row["region"] in COLD
    tolerances = COLD_FROM_ENTROPY if is_loose else TOLERANCES.get(row["region"], ORDINARY)
    (tolerance,) = (limit for limit, group in zip(tolerances, GROUPS, strict=True) if name in group)
    scale = max(abs(float(row[name])), {"u": 1e5, "s": 1e3, "Q": 1}.get(name, 0))
    return tolerance * scale + (name == "p") * (10 if is_loose else 2e-3)


def published_inputs(row):
    pair = next(pair for pair in (DT, PT, QT) if row[PAIRS[pair][0]])
    return FLUIDS.index(row["fluid"]), pair, row[PAIRS[pair][0]], row["T"]


def published_quantities(fluid, T, figures):
    """From the 20 numbers that published/port.cu writes for a point."""
    rho, p, u, s, cv, p_rho, p_T, _ = figures[12:]
    if fluid == "co2":
        u, s = u - 506779.926, s - 2739.00505
    cp = cv + T * p_T**2 / (rho**2 * p_rho)
    found = {"rho": rho, "p": p, "u": u, "h": u + p / rho, "s": s, "cv": cv, "cp": cp}
    found["w"] = math.sqrt(p_rho * cp / cv)
    if fluid == "water":
        delta, tau = rho / 322, 647.096 / T
        for k, suffix in enumerate(["", "_d", "_dd", "_t", "_tt", "_dt"]):
            scale = delta ** suffix.count("d") * tau ** suffix.count("t")
            found["phi0" + suffix] = figures[k] / scale
            found["phir" + suffix] = figures[6 + k] / scale
        found["phi0"] += math.log(delta)
    return found


class Flash(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.copy = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for folder in ("cases/flash", "tests/cases/published"):
            shutil.copytree(SOURCE / folder, cls.copy / folder)

    def dump(self, case, verdict="pass"):
        """Checks a case of the copy, and returns a reader of its outputs."""
        folder = Path(tempfile.mkdtemp(dir=self.copy))
        _, results = check(self.copy / case, "--dump", folder)
        (result,) = results.values()
        self.assertEqual(result["verdict"], verdict, result["findings"])
        return lambda name, path: np.load(folder / f"{name}.{path}.npy")

    def write_points(self, case, points):
        with (self.copy / case / "points.csv").open("w") as file:
            csv.writer(file).writerows([("fluid", "pair", "first", "second"), *points])

    def allow_outliers(self, case):
        """Where the tables judge each value, the check need not spend runs on explaining drift."""
        path = self.copy / case / "case.yaml"
        self.addCleanup(path.write_text, path.read_text())
        path.write_text(path.read_text().replace("{rel:", "{outliers: 0.2, rel:"))

    def assert_matches(self, values, rows, pairs, name):
        wrong = []
        for got, row, pair in zip(values, rows, pairs, strict=True):
            allowed = allowed_error(row, pair, name)
            if allowed is not None and not abs(got - float(row[name])) <= allowed:
                wrong.append((PAIRS[pair], row["region"], row["rho"], row["u"], got, row[name]))
        self.assertEqual(wrong, [])

    def test_published_values_hold_to_their_printed_digits(self):
        rows = rows_of(DATA / "published.csv")
        self.assertEqual(len(rows), 230)
        points = sorted(set(map(published_inputs, rows)))
        self.write_points("tests/cases/published", points)
        read = self.dump("tests/cases/published")
        for path in PATHS:
            figures = read("out", path).reshape(-1, 20)
            for row in rows:
                own = figures[points.index(published_inputs(row))]
                got = published_quantities(row["fluid"], float(row["T"]), own)[row["quantity"]]
                with self.subTest(path=path, row=row):
                    self.assertLessEqual(
                        abs(got - float(row["value"])), float(row["last_digit"]) / 2
                    )

    def test_a_users_states_file_reproduces_both_tables(self):
        for fluid in FLUIDS:
            table = shutil.copy(
                DATA / f"{fluid}-states.csv", self.copy / "cases/flash" / fluid / "states.csv"
            )
            rows = rows_of(table)
            self.allow_outliers(f"cases/flash/{fluid}")
            read = self.dump(f"cases/flash/{fluid}")
            for path in PATHS:
                for name in CELL_OUTPUTS:
                    with self.subTest(fluid=fluid, path=path, output=name):
                        self.assert_matches(read(name, path), rows, [DU] * len(rows), name)

    def test_a_point_that_float_moves_across_the_phase_boundary_is_drift(self):
        rows = [
            row for row in rows_of(DATA / "water-states.csv") if row["region"] == "near-saturation"
        ]
        states = [("rho", "u")] + [(row["rho"], row["u"]) for row in rows[::2]]
        with (self.copy / "cases/flash/single-precision/states.csv").open("w") as file:
            csv.writer(file).writerows(states)
        read = self.dump("cases/flash/single-precision", "drift")
        is_mixture = {path: read("c2", path) != read("c2_vapour", path) for path in PATHS}
        self.assertTrue((is_mixture["gpu"] != is_mixture["reference"]).any())

    def test_the_other_four_pairs_reproduce_both_tables(self):
        points, rows = [], []
        for number, fluid in enumerate(FLUIDS):
            for row in rows_of(DATA / f"{fluid}-states.csv"):
                for pair in (DT, ST, PT if float(row["Q"]) < 0 else QT):
                    points.append((number, pair, *(row[name] for name in PAIRS[pair])))
                    rows.append(row)
        self.write_points("cases/flash/input-pairs", points)
        self.allow_outliers("cases/flash/input-pairs")
        read = self.dump("cases/flash/input-pairs")
        pairs = [point[1] for point in points]
        for path in PATHS:
            for name in STATE:
                with self.subTest(path=path, output=name):
                    self.assert_matches(read(f"states.{name}", path), rows, pairs, name)

    def test_a_point_with_no_state_gets_a_status_and_no_number(self):
        statuses = {
            (0, QT, 0.5, 400): OK,
            (0, QT, 1.0000001, 400): BAD_QUALITY,
            (1, QT, -1e-9, 280): BAD_QUALITY,
            (1, QT, "nan", 280): BAD_QUALITY,
            (1, QT, 0.5, 305): OUT_OF_RANGE,
            (0, PT, 1e5, 273.15): OUT_OF_RANGE,
            (0, PT, 1e5, 1274): OUT_OF_RANGE,
            (1, PT, 8.1e8, 500): OUT_OF_RANGE,
            (1, PT, 0, 300): OUT_OF_RANGE,
            (0, DT, -1, 300): OUT_OF_RANGE,
            (0, ST, -5000, 400): OUT_OF_RANGE,
            (0, DU, 900, -2e5): OUT_OF_RANGE,
            (0, DU, 1, 6e6): OUT_OF_RANGE,
            (1, DU, 1, "inf"): OUT_OF_RANGE,
            (0, DT, 322, 647.096): CRITICAL,
            (0, QT, 0.5, 647.095999): CRITICAL,
        }
        self.write_points("cases/flash/input-pairs", statuses)
        read = self.dump("cases/flash/input-pairs")
        for path in PATHS:
            self.assertEqual(list(read("states.status", path)), list(statuses.values()))
            for name in STATE:
                is_nan = np.isnan(read(f"states.{name}", path))
                self.assertEqual(list(is_nan), [status != OK for status in statuses.values()])


if __name__ == "__main__":
    unittest.main()
