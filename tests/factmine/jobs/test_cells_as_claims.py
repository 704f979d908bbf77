"""`table` and `check` read a value alike."""

import random

import pytest

import factmine
from documents import markdown_table, write

pytestmark = pytest.mark.usefixtures("here")
QUICK = factmine.Settings(jobs=1, local_models="none")
UNITS = {
    "rated power": "kW",
    "supply voltage": "V",
    "stroke length": "mm",
    "net weight": "kg",
    "inlet pressure": "bar",
    "response time": "ms",
}
WORDS = {"": "", "<": "less than ", ">": "more than ", "≤": "at most ", "≥": "at least "}
OPPOSITE = {"": "<", "<": ">", ">": "<", "≤": "≥", "≥": "≤"}


def spelled(figure, unit, bound="", tolerance=0):
    return f"{bound}{figure:g} {unit}" + (f" ± {tolerance} {unit}" if tolerance else "")


def backed(claims):
    found = factmine.check(write("draft.md", "\n\n".join(claims)), "kx.md", settings=QUICK)
    return [fact.claim for fact in found.facts if fact.confidence != "uncertain"]


@pytest.mark.parametrize("seed", range(6))
def test_a_verified_cell_is_backed_as_a_claim_and_not_once_it_is_changed(seed):
    chance, rows, true, false = random.Random(seed), [], [], []
    for name, unit in UNITS.items():
        figure = chance.randrange(20, 9000) / chance.choice((1, 10))
        bound = chance.choice(["", *WORDS])
        tolerance = 0 if bound else chance.randrange(3)
        rows.append((name.capitalize(), spelled(figure, unit, bound, tolerance)))
        opening = f"The {name} of the KX20 is "
        true.append(opening + spelled(figure, unit, WORDS[bound], tolerance) + ".")
        changes = [(figure + 7, WORDS[bound], tolerance), (figure, WORDS[OPPOSITE[bound]], 0)]
        if tolerance:
            changes.append((figure, "", tolerance + 3))
        false += (opening + spelled(f, unit, b, t) + "." for f, b, t in changes)
    write("kx.md", "# KX20 actuator\n\n" + markdown_table(("Property", "Value"), *rows))
    fields = [f"{name}:quantity:{unit}" for name, unit in UNITS.items()]

    cells = factmine.table("kx.md", fields=fields, settings=QUICK).facts

    assert [cell.confidence for cell in cells] == ["verified"] * len(UNITS)
    assert backed(true) == true
    assert backed(false) == []
