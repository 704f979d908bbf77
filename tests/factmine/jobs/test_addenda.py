"""A requirement that another file of the folder changes."""

from pathlib import Path

import pytest

import factmine
from documents import write
from servers import Reply
from support.command import printed
from workbooks import answer, rows_of

pytestmark = pytest.mark.usefixtures("here")
SPEC = """# Depot tender

## 4.1 Gates

GAT-01 The gate shall close within 20 s.

GAT-02 The gate shall be painted green.

GAT-03 The gate shall have a keypad.

## 4.2 Sheds

The salt shed shall have a concrete floor.

## 4.3 Lamps

Each lamp shall give 40 lx.
"""
ADDENDUM = """# Addendum 1

GAT-02 is deleted.

Section 4.3 is amended to read:

Each lamp shall give 60 lx.

Is the salt shed still wanted?

We are removing the salt shed from the project.
"""


def amended(**options):
    write("tender/spec.md", SPEC)
    facts = factmine.requirements("tender", **options).facts
    assert {"GAT-01", "GAT-02", "GAT-03"} <= {fact.label for fact in facts}
    return {
        f.quote: [(a.action, a.confidence) for a in f.amended_by] for f in facts if f.amended_by
    }


def test_an_id_a_clause_and_a_subject_each_tie_a_passage_to_its_requirement():
    write("tender/addendum.md", ADDENDUM)

    assert amended() == {
        "The gate shall be painted green.": [("deletes", "supported")],
        "The salt shed shall have a concrete floor.": [("deletes", "uncertain")],
        "Each lamp shall give 40 lx.": [("replaces", "supported")],
    }


def test_a_file_that_only_cites_an_id_or_has_a_like_clause_amends_nothing():
    write(
        "tender/plan.md", "# Test plan\n\nGAT-02 is checked by eye. Delete section 4.3 of a draft."
    )

    assert amended() == {}


def test_a_model_drops_a_link_by_subject_that_it_does_not_find(mock_model):
    write("tender/addendum.md", ADDENDUM)
    verdicts = Reply({"pairs": [{"number": 1, "does": "nothing"}]})
    mock_model.replies = [
        lambda r: verdicts if "addendum to it" in str(r) else Reply({"findings": []})
    ]

    assert len(amended(model=mock_model.settings())) == 2


def test_an_answer_is_marked_for_a_new_look_once_an_addendum_arrives():
    write("tender/spec.md", SPEC)
    printed("requirements", "tender", "-o", "a.xlsx")
    answer("a.xlsx", lambda row: "Compliant", "Status")
    write("tender/addendum.md", ADDENDUM)

    printed("requirements", "tender", "--previous", "a.xlsx", "-o", "b.xlsx")

    rows = {row["Id"]: row for row in rows_of("b.xlsx")}
    assert (rows["GAT-01"]["Status"], rows["GAT-02"]["Status"]) == ("Compliant", "Open")
    assert "GAT-02 is deleted." in rows["GAT-02"]["Remarks"]


@pytest.mark.parametrize("suffix", ["md", "csv", "reqif", "html", "txt"])
def test_every_format_tells_of_it(suffix):
    write("tender/spec.md", SPEC)
    write("tender/addendum.md", ADDENDUM)

    printed("requirements", "tender", "-o", f"out.{suffix}")

    assert "deletes it" in Path(f"out.{suffix}").read_text("utf-8")
