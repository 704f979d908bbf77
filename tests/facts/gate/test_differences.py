"""Every job sees every change that alters the meaning, and none that only lays it out anew."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import factmine
from documents import html_table, markdown_table, write

pytestmark = pytest.mark.usefixtures("here")
PLAIN = factmine.Settings(local_models="none", jobs=1)
MARKS = [
    ("The gap under the door shall be .5 mm.", "The gap under the door shall be 5 mm."),
    ("The bond shall measure 10 mΩ at most.", "The bond shall measure 10 MΩ at most."),
    ("The insurer shall be rated AA+ or better.", "The insurer shall be rated AA- or better."),
    ("The licence shall cost ¥500 a seat.", "The licence shall cost ₹500 a seat."),
]
SIGNS = [
    (
        "The insurer shall hold a rating of A+ all year.",
        "The insurer shall hold a rating of A- all year.",
    ),
    ("The joint shall be ⩽ 5 mm at the flange.", "The joint shall be ⩾ 5 mm at the flange."),
]
DUTIES = ["Task", "Supplier", "Client"]


def changes(old, new):
    return factmine.compare(
        write("old/spec.md", old), write("new/spec.md", new), settings=PLAIN
    ).changes


@pytest.mark.parametrize(("old", "new"), MARKS)
def test_a_mark_that_carries_meaning_is_a_change(old, new):
    assert [change.kind for change in changes(old, new)] == ["modified"]


@pytest.mark.parametrize(("old", "new"), SIGNS, ids=["grade", "bound"])
def test_compare_reports_a_changed_sign(old, new):
    assert [change.kind for change in changes(old, new)] == ["modified"]


@pytest.mark.parametrize("pair", MARKS + SIGNS)
def test_statements_that_differ_in_such_a_mark_conflict(pair):
    found = factmine.conflicts(write("spec.md", "\n\n".join(pair)), settings=PLAIN)

    assert [outcome.reason for outcome in found.outcomes] == ["conflict"]


@pytest.mark.parametrize(
    ("old", "new"),
    [(["X", ""], ["", "X"]), (["1", "12"], ["11", "2"]), (["✅", "❌"], ["❌", "✅"])],
)
def test_what_moves_to_another_column_is_a_change(old, new):
    tables = (
        markdown_table(DUTIES, ["Scaffolding", *ticks], ["Site power", "", "X"])
        for ticks in (old, new)
    )

    assert [change.kind for change in changes(*tables)] == ["modified"]


def test_a_quantity_after_the_word_section_is_no_cross_reference():
    text = "The cable shall have a cross section {} mm² or more."

    (change,) = changes(text.format(4), text.format(16))

    assert "quantity" in change.edits


def test_statement_that_trades_its_subject_has_changed_in_every_job():
    text = "## Kestrel mixer\n\n{}\n\n## Osprey mixer\n\n{}"
    rules = "The gearbox shall be sealed for life.", "The bowl shall tilt by hand."

    seen = reported(text.format(*rules), text.format(*reversed(rules)), ".md")

    assert seen == {"compare", "verify", "previous", "check"}


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("3.1 Password requirements", "4.2 Passwords", True),
        ("Build", "Build and deploy", True),
        ("Kestrel mixer", "Osprey mixer", False),
        ("Pump", "Standby pump", False),
        ("Pump A", "Pump", False),
        ("Works not included", "Works included", False),
    ],
)
def test_heading_is_the_same_only_if_it_names_the_same_subject(old, new, is_same):
    saved = factmine.requirements(write("a.md", f"# {old}\n\nIt shall be logged."), settings=PLAIN)
    write("a.md", f"# {new}\n\nIt shall be logged.")

    assert bool(factmine.verify(saved, settings=PLAIN).facts) == is_same


def reported(old, new, suffix):
    """Return the jobs that find a difference between the old text and the new."""
    spec = write("spec.md", old)
    saved = factmine.requirements(spec, settings=PLAIN)
    assert saved.facts
    Path("matrix.xlsx").unlink(missing_ok=True)
    saved.save("matrix.xlsx")
    Path(spec).unlink()
    source, revised = write("old/spec.md", old), write(f"spec{suffix}", new)
    review = factmine.carry_over(
        factmine.requirements(revised, settings=PLAIN), "matrix.xlsx"
    ).review
    checked = factmine.check(revised, source, settings=PLAIN)
    seen = {
        "compare": factmine.compare(source, revised, settings=PLAIN).changes,
        "verify": [
            p
            for p in factmine.verify(saved, revised, settings=PLAIN).placeholders
            if p.status == "stale"
        ],
        "previous": [line for line in review.lines.values() if line.change == "changed"],
        "check": checked.placeholders or [f for f in checked.facts if f.confidence != "verified"],
    }
    Path(revised).unlink()
    return {job for job, found in seen.items() if found}


SLOTS = {
    "thing": ["feed", "drain", "Type A", "Type B", "AA+", "AA-"],
    "negation": ["", "not "],
    "verb": ["hold", "lose", "reach"],
    "bound": ["", "≤ ", "⩾ ", "< ", "±"],
    "sign": ["", "-"],
    "number": ["5", ".5", "0.05", "15", "1.5", "51"],
    "unit": ["mΩ", "MΩ", "kW", "kVA", "barg", "bara", "mm", "mm²", "°C", "°F", "%", "‰"],
    "joint": ["and", "or"],
    "price": ["$9", "€9", "¥9", "₹9", "$9 million", "$90"],
    "ticks": [("X", ""), ("", "X"), ("1", "12"), ("11", "2"), ("✓", "✗"), ("✗", "✓")],
}
SENTENCE = (
    "The {thing} line shall {negation}{verb} {bound}{sign}{number} {unit} when it's warm {joint}"
    " wet, for a fee of {price}."
)
HEADER = ["ID", "Requirement", "Supplier", "Client"]
OTHER_ROW = ["R-102", "The gate shall close at dusk.", "", "X"]
CONTENT = st.fixed_dictionaries({name: st.sampled_from(choices) for name, choices in SLOTS.items()})
FEW = settings(max_examples=25)


def rows_of(content):
    return HEADER, ["R-101", SENTENCE.format(**content), *content["ticks"]], OTHER_ROW


def as_markdown(content, in_table):
    return markdown_table(*rows_of(content)) if in_table else SENTENCE.format(**content)


@FEW
@given(CONTENT, st.booleans(), st.data())
def test_any_one_change_is_seen_by_every_job(content, in_table, data):
    slot = data.draw(st.sampled_from([name for name in SLOTS if in_table or name != "ticks"]))
    other = data.draw(
        st.sampled_from([choice for choice in SLOTS[slot] if choice != content[slot]])
    )

    seen = reported(
        as_markdown(content, in_table), as_markdown(content | {slot: other}, in_table), ".md"
    )

    assert seen == {"compare", "verify", "previous", "check"}


@FEW
@given(CONTENT, st.booleans(), st.sampled_from([".md", ".html"]), st.randoms())
def test_same_content_laid_out_anew_is_seen_by_no_job(content, in_table, suffix, chance):
    def relaid(text):
        spaces = [" ", "  ", "\u00a0"]
        if suffix == ".html" or not in_table:
            spaces.append("\n")
        text = re.sub(
            r"(?<=[a-z]) (?=[a-z])", lambda _: chance.choice(spaces), text.replace("'", "’")
        )
        return text.replace("<", "&lt;") if suffix == ".html" else text

    rows = [list(map(relaid, row)) for row in rows_of(content)]
    if suffix == ".html":
        new = html_table(*rows) if in_table else f"<p>{rows[1][1]}</p>"
    else:
        new = markdown_table(*rows) if in_table else f"\n\n{rows[1][1]}"

    assert reported(as_markdown(content, in_table), new, suffix) == set()
