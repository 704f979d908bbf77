"""Two values are one only if they are equal in figure, bound and tolerance, in any unit."""

import json

import pytest

from datasheets import reasons
from documents import markdown_table, write
from support.command import attempt, result

pytestmark = pytest.mark.usefixtures("here")


QUICK = ("--jobs", "1", "--local-models", "none")


def test_opposite_bounds_on_one_figure_are_a_conflict():
    text = "# Solvent\n\n## Summary\n\nFlash point: > 60 °C\n\n## Transport\n\nFlash point: < 60 °C"
    found = result("table", write("solvent.md", text), "--field", "flash point:quantity", *QUICK)
    assert (found["facts"], reasons(found)) == ([], ["conflict"])


def test_a_changed_tolerance_is_a_change_of_the_field():
    for name, width in (("old.md", "40 mm ± 1 mm"), ("new.md", "40 mm ± 5 mm")):
        write(name, markdown_table(("Property", "Value"), ("Width", width), ("Colour", "Grey")))
    done = attempt(
        "compare", "old.md", "new.md", "--field", "width:quantity", "--format", "json", *QUICK
    )
    assert [change["kind"] for change in json.loads(done.stdout)["changes"]] == ["modified"]


def test_two_figures_stay_two_whatever_unit_is_asked_for():
    write(
        "cable.md",
        markdown_table(("Property", "Value"), ("Length", "0.5 m / 1200 mm"), ("Colour", "Red")),
    )
    found = result("table", "cable.md", "--field", "length:quantity:m", *QUICK)
    values = [fact["value"] for fact in found["facts"]]
    assert reasons(found) == ["conflict"] or sorted(values) == [0.5, 1.2]
