"""Requirements in the layouts that publishers use. Each layout is learnt from its document."""

import pymupdf
import pytest

from documents import markdown_table, save
from factmine_extract.statements.records.hints import ColumnRole, Hints
from requirement_rows import findings, mined, rows

pytestmark = pytest.mark.usefixtures("here")
DUTIES = [
    "The gate shall log each passage.",
    "The gate shall open on a fire alarm.",
    "The gate shall close within 3 s.",
]


@pytest.mark.parametrize(
    ("layout", "label"),
    [
        ("{id} {text}", "GT-{n}"),
        ("[{id}] {text}", "R{n}"),
        ("{id} - {text}", "R-WP2/D4.1-{n}"),
        ("{id}: {text}", "Gate.Open.Case{n}"),
        ("{text} [{id}]", "GTE-01{n}"),
        ("**{id}**\n\n{text}", "Coding Rule {n}"),
        ("{id}\n\n{text}", "/req/gate/case-{n}"),
        ("## {id} Passage of people\n\n{text}", "GAT.2.A{n}"),
        ("## Passage of people ({id})\n\n{text}", "GT-{n}"),
        ("ID: {id}\n\nStatement: {text}\n\nOwner: Site", "sGT100{n}"),
        ("[{id}] ⌈{text}⌋(SYS_GT_9)", "SWS_Gate_0000{n}"),
        ("| ID | {id} |\n|---|---|\n| Description | {text} |\n| Priority | High |", "GT-{n}"),
        ("| {id} | Passage |\n|---|---|\n| Description | {text} |\n| Owner | Site |", "GT-{n}"),
        ("{id} {text}", "3.1.{n}"),
    ],
)
def test_each_requirement_has_its_own_id_and_only_its_text(layout, label):
    ids = [label.format(n=n) for n in (1, 2, 3)]

    found = mined(*(layout.format(id=id_, text=t) for id_, t in zip(ids, DUTIES, strict=True)))

    assert rows(found) == list(zip(ids, DUTIES, strict=True))
    assert {fact.confidence for fact in found.facts} == {"verified"}


def test_an_id_that_ends_its_sentence_takes_no_other():
    found = mined(f"Gates are slow. {DUTIES[0][:-1]} [GT-3.1-1]. {DUTIES[1][:-1]} [GT-3.1-2].")

    assert rows(found) == [("GT-3.1-1", DUTIES[0][:-1]), ("GT-3.1-2", DUTIES[1][:-1])]


def test_an_id_in_the_right_margin_is_taken_out_of_its_sentence():
    pdf = pymupdf.open()
    page = pdf.new_page()
    for n in range(3):
        y = 200 + 60 * n
        page.insert_text((72, y), f"Gate {'ABC'[n]} shall keep a record of each passage for")
        page.insert_text((72, y + 13), "at least one year, and shall show it on demand.")
        page.insert_text((480, y), f"GT-0{n}")

    assert rows(findings(save(pdf, "a.pdf")))[1] == (
        "GT-01",
        "Gate B shall keep a record of each passage for at least one year, and shall show it on"
        " demand.",
    )


def test_fields_are_attributes_and_their_references_no_requirements():
    record = (
        "## Cover {n}\n\nID: TEL-REQ-001{n} (Priority: {n})\n\n"
        "Specification: The cover shall close within {n}0 s.\n\n"
        "Discussion: Rain must be kept out.\n\n"
        "Derived from requirements:\n\nOBS-REQ-020{n}: Protection of the optics from rain"
    )

    first, _ = mined(*(record.format(n=n) for n in (1, 2))).facts

    assert (first.label, first.title) == ("TEL-REQ-0011", "Cover 1")
    assert first.attributes == {
        "Priority": "1",
        "Discussion": "Rain must be kept out.",
        "Derived from requirements": "OBS-REQ-0201: Protection of the optics from rain",
    }


def test_parameters_in_a_records_table_come_with_it():
    table = markdown_table(("Name", "Value", "Unit"), ("closeTime", "3", "s"))

    (fact,) = mined("GT-1: The gate shall close within closeTime.", table).facts

    assert "closeTime | 3 | s" in fact.attributes["Parameters"]


def test_a_note_between_items_is_no_part_of_the_text():
    found = mined(
        "GT-0010",
        "a. The gate shall be tested by:",
        "1. a dry run,",
        "NOTE A dry run takes an hour.",
        "2. a wet run.",
    )

    assert rows(found) == [("GT-0010", "The gate shall be tested by: 1. a dry run, 2. a wet run.")]


def test_a_precondition_stays_with_its_requirement():
    table = markdown_table(
        ("ID", "Precondition", "Requirement"),
        ("GT-1", "", DUTIES[0]),
        ("GT-2", "If the ticket has expired", "The gate shall stay closed."),
    )

    assert rows(mined(table))[1] == (
        "GT-2",
        "If the ticket has expired: The gate shall stay closed.",
    )


def test_the_requirements_own_id_is_chosen_among_several():
    table = markdown_table(
        ("ID", "Parent", "ReqID", "Text", "Requirement Rationale"),
        *(
            (str(410 + n), "SYS-1", f"sGT100{n}", t, "Staff must know.")
            for n, t in enumerate(DUTIES)
        ),
    )

    assert rows(mined(table)) == [(f"sGT100{n}", duty) for n, duty in enumerate(DUTIES)]


def test_rows_of_an_export_that_are_headings_or_information_are_not_listed():
    table = markdown_table(
        ("ID", "Heading", "Text", "Type"),
        ("GT-1", "Gates", "", "Heading"),
        ("GT-2", "", "Gates are found at each station.", "Information"),
        ("GT-3", "", DUTIES[0], "Requirement"),
        ("GT-4", "", DUTIES[1], "Requirement"),
    )

    found = mined(table)

    assert [fact.label for fact in found.facts] == ["GT-3", "GT-4"]
    assert found.reconciliation.printed == 2


@pytest.mark.parametrize(
    "gone",
    [
        "DELETED: The gate shall run in reverse until the operator resets it.",
        "The gate shall run in reverse. (DEPRECATED)",
        "[Withdrawn: see GT-1]",
        "Deleted per addendum 2",
    ],
)
def test_every_printed_id_is_listed_withdrawn_or_a_placeholder(gone):
    found = mined(f"GT-1: {DUTIES[0]}", f"GT-2: {gone}", "GT-3: The gate shall obey GT-9.")

    count = found.reconciliation
    assert (count.printed, count.listed) == (4, 2)
    assert (count.withdrawn, count.not_found) == (("GT-2",), ("GT-9",))
    assert [(p.question, p.reason) for p in found.placeholders] == [
        ("What does GT-9 require?", "not_found")
    ]


def test_all_under_a_requirements_tag_counts_with_or_without_a_modal():
    plain = "The gate only supports tickets of one size."

    found = mined(f"[GT_01] {DUTIES[0]}", f"[GT_02] {plain}", f"[GT_03] {DUTIES[2]}")

    assert rows(found)[1] == ("GT_02", plain)


def test_a_name_that_opens_a_sentence_is_no_id():
    sentences = [f"Zone {n} Gates shall {verb}." for n in (1, 2) for verb in ("lock", "beep")]

    assert rows(mined(*sentences)) == [(None, sentence) for sentence in sentences]


def test_an_annex_that_repeats_a_requirement_is_more_evidence_for_it():
    body = [f"2.1.{n} {duty}" for n, duty in enumerate(DUTIES)]
    annex = markdown_table(("Requirement", "Other"), *((t, f"PE-{n}") for n, t in enumerate(body)))

    found = mined("# Gates", *body, "# Annex D", annex)

    assert [(f.label, len(f.repeats)) for f in found.facts] == [(f"2.1.{n}", 1) for n in range(3)]


def test_a_lettered_requirement_is_labelled_with_its_clause():
    found = mined("# 5.2.1 Hinges", f"a. {DUTIES[0]}", "# 5.2.2 Seals", f"a. {DUTIES[1]}")

    assert [fact.label for fact in found.facts] == ["5.2.1a", "5.2.2a"]


@pytest.mark.parametrize(
    "lead_in",
    [
        "The valve shall be doubled unless it is:",
        "The valve shall be one of these:",
        "The valve shall be treated as follows.",
    ],
)
def test_conditions_choices_and_steps_stay_together(lead_in):
    items = "1. insured,\n2. tested each month, and\n3. sealed."

    assert rows(mined(lead_in, items)) == [(None, f"{lead_in} {' '.join(items.split())}")]


def test_the_users_pattern_and_columns_have_the_last_word():
    table = markdown_table(
        ("ID", "Code", "Wording"), ("GT-1", "x7", "Quiet."), ("GT-2", "x8", "Red.")
    )
    columns = Hints(columns=((ColumnRole.ID, "code"), (ColumnRole.TEXT, "wording")))
    lines = f"GT-2: {DUTIES[0]}", "g~1 Gates are quiet at night."

    assert rows(mined(table, hints=columns)) == [("x7", "Quiet."), ("x8", "Red.")]
    assert rows(mined(*lines, hints=Hints(r"g~\d+")))[1] == ("g~1", "Gates are quiet at night.")


def test_word_with_a_long_number_inside_is_no_id():
    text = f"# Lot{'9' * 60}s\n\nThe pump shall prime itself."

    (fact,) = mined(text).facts

    assert (fact.label, fact.claim) == (None, "The pump shall prime itself.")


def test_two_numbered_headings_are_no_series_of_ids():
    facts = mined("## Gate 4", f"It is blue. {DUTIES[0]}", "## Gate 5", DUTIES[1]).facts

    assert [(fact.label, fact.claim) for fact in facts] == [(None, duty) for duty in DUTIES[:2]]


def test_numbered_things_that_duties_bind_are_no_ids():
    zones = [f"Zone {n} - Passage: {duty}" for n, duty in enumerate(DUTIES, 1)]
    rule = "Zone 1 shall not be entered at night."

    found = mined(*zones, rule)

    assert [label for label, _ in rows(found)] == [None] * 4
    assert rows(found)[-1] == (None, rule)


def test_a_described_key_is_no_requirement():
    described = ["is-open", "Says whether the gate stands open at present."]
    keys = [["log-url", DUTIES[0]], ["alarm-url", DUTIES[1]], described]

    found = mined(markdown_table(["Key", "Description"], *keys))

    assert [claim for _, claim in rows(found)] == DUTIES[:2]
