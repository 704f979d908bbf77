"""A matrix of format version 1 has other ids and bounds than the same file has now."""

import shutil
from pathlib import Path

import openpyxl
import pytest

import factmine
from documents import TESTS, pdf_of, write
from factmine.exports.lines import lines_of
from factmine.review.pieces import spots_of
from factmine.review_records import Earlier, Row

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def answered(here):
    """Copy the stored matrix and return its responses. Each names its line of the source."""
    shutil.copytree(TESTS / "stored/lift", here, dirs_exist_ok=True)
    book = openpyxl.load_workbook("matrix-1.xlsx")
    header, *rows = book.worksheets[0].rows
    at = {cell.value: cell.column - 1 for cell in header}
    for number, row in enumerate(rows):
        row[at["Response"]].value = f"{row[at['Evidence']].value} row {number}"
        row[at["Owner"]].value = "Ann"
    book.save("matrix-1.xlsx")
    return [row[at["Response"]].value for row in rows]


def carried(previous="matrix-1.xlsx", source="lift.md"):
    return lines_of(factmine.carry_over(factmine.requirements(source), previous))


def test_the_same_file_keeps_every_answer_on_its_own_requirement(answered):
    lines = carried()

    assert "changed" not in {line.change for line in lines}
    for answer in answered:
        (line,) = (row for row in lines if answer in row.answers.get("Response", ""))
        assert line.change == "vanished" or spots_of([answer.split()[0]]) <= spots_of([line.where])
    assert [n.text for n in lines if n.change == "vanished"] == ["The door shall close after 20 s."]


def test_answers_to_the_pieces_of_a_record_are_told_apart_and_last(answered):
    factmine.carry_over(factmine.requirements("lift.md"), "matrix-1.xlsx").save("second.xlsx")

    (rope,) = (line for line in carried("second.xlsx") if "rope" in line.text)

    merged = [answer for answer in answered if answer.startswith(rope.where)]
    assert rope.answers["Response"].split("\n") == [f"[{n}] {a}" for n, a in enumerate(merged, 1)]
    assert (rope.answers["Owner"], len(merged)) == ("Ann", 3)
    assert "[2] It shall have 8 strands." in rope.answers["Notes"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("within 2 s", "within 3 s"),
        ("8 strands", "6 strands"),
        ("shall not restart", "shall restart"),
        ("The brake shall hold", "At night the brake shall hold"),
        ("a full car.", "a full car. It shall be red."),
    ],
)
def test_an_amendment_still_changes_its_row_and_no_other(old, new, answered):
    write("lift.md", Path("lift.md").read_text("utf-8").replace(old, new))

    lines = carried()

    assert [new in line.text for line in lines if line.change == "changed"] == [True]
    assert sum(line.change == "vanished" for line in lines) == 1


def test_the_saved_result_is_current(answered):
    saved = factmine.load_result("result-1.json")

    found = factmine.verify("result-1.json")

    assert [(f.id, f.status) for f in found.outcomes] == [(f.id, "current") for f in saved.facts]


def test_whole_records_stay_current_beside_one_that_is_amended(answered):
    saved = factmine.requirements("lift.md")
    write("lift.md", Path("lift.md").read_text("utf-8").replace("is flooded", "is dry"))

    found = factmine.verify(saved)

    assert [(f.label, f.status) for f in found.facts] == [
        (f.label, "current") for f in saved.facts if f.label != "DR.FR.02"
    ]
    assert "DR.FR.01" in [fact.label for fact in found.facts]
    assert [placeholder.status for placeholder in found.placeholders] == ["stale"]


@pytest.mark.parametrize(("load", "change"), [("900 kg", "unchanged"), ("800 kg", "changed")])
def test_a_row_that_was_cut_short_has_changed_only_in_an_amended_file(load, change):
    texts = "The rope shall be greased in", f"The drive shall lift {load}."
    rows = (
        Row(id=str(n), sheet="facts", text=text, source="a.pdf", evidence_path=f"a.pdf#page={n}")
        for n, text in enumerate(texts, 1)
    )
    pdf_of("a.pdf", "The rope shall be greased in spring.", "The drive shall lift 900 kg.")

    rope, _ = carried(Earlier(rows=tuple(rows), columns=()), "a.pdf")

    assert (rope.change, rope.previous_text) == (change, texts[0])


def test_other_columns_for_the_same_file_change_no_row():
    write(
        "a.csv", "Ref,Case,Statement\nA-1,At night,The pump shall run.\nA-2,By day,It shall stop."
    )
    for name, role in (("first", "attribute"), ("second", "condition")):
        settings = factmine.Settings(columns=[f"{role}=Case"])
        factmine.requirements("a.csv", settings=settings).save(f"{name}.json")
    factmine.load_result("first.json").save("first.xlsx")

    lines = lines_of(factmine.carry_over(factmine.load_result("second.json"), "first.xlsx"))

    assert [(n.change, n.previous_text) for n in lines] == [
        ("unchanged", "The pump shall run."),
        ("unchanged", "It shall stop."),
    ]
