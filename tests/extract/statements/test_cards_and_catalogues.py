"""Requirements that stand among tests, risks and guidance, in cards and in catalogues."""

import pytest

from documents import html_table, markdown_table
from requirement_rows import mined, rows

pytestmark = pytest.mark.usefixtures("here")
DUTIES = [
    "The gate shall log each passage.",
    "A fire alarm shall release both wings.",
    "Closing shall take at most 3 s.",
    "The reader shall accept paper tickets.",
    "Each fault shall light the red lamp.",
    "Staff shall be able to hold it open.",
    "Power loss shall leave no one trapped.",
    "The cabinet shall have a lock.",
    "Wheelchairs shall pass without help.",
    "Spare parts shall be sold for ten years.",
]
LISTED = [(f"GT-{n}", duty) for n, duty in enumerate(DUTIES, 1)]


def rows_of(*blocks, name="a.md"):
    return rows(mined(*blocks, name=name))


def test_sections_that_hide_many_duties_in_their_fields_are_not_verified():
    def section(n):
        fields = (f"Check {letter}: {duty}" for letter, duty in zip("ABCDE", DUTIES, strict=False))
        return "\n\n".join([f"## REQ-{n} Gates", f"Description: {DUTIES[4 + n]}", *fields])

    facts = mined(*map(section, range(1, 6))).facts

    assert [fact.label for fact in facts] == [f"REQ-{n}" for n in range(1, 6)]
    assert "verified" not in {fact.confidence for fact in facts}


def test_a_caption_that_every_cell_repeats_is_no_part_of_its_text():
    texts = [*DUTIES[:4], "Keys are kept in a safe."]
    body = (
        [f"Stated Control<br>1.1.{n} {text}", "Good Practice<br>Owners should keep a record."]
        for n, text in enumerate(texts, 1)
    )

    table = html_table(["Controls", "Help"], ["1.1 Gates are kept in order.", ""], *body)

    assert rows_of(table, name="a.html") == [(f"1.1.{n}", t) for n, t in enumerate(texts, 1)]


def test_a_note_under_its_name_in_a_cell_is_no_part_of_the_text():
    body = ([label, f"{duty}<br>Guidance<br>It was asked for."] for label, duty in LISTED)

    assert rows_of(html_table(["ID", "Requirement"], *body), name="a.html") == LISTED


def test_a_line_of_fields_in_bold_type_gives_its_id():
    def shell(n, duty):
        line = f"## Requirement #: {n} Requirement Type: 9"
        cells = markdown_table([f"Requirement #: {n}", "Requirement Type: 9"])
        return f"{line if n == 2 else cells}\n\nDescription: {duty}\n\nOriginator: Depot"

    shells = (shell(n, duty) for n, duty in enumerate(DUTIES, 1))

    assert rows_of(*shells) == [(str(n), duty) for n, duty in enumerate(DUTIES, 1)]


def test_a_card_may_have_its_id_in_a_row_of_short_fields():
    def card(label, duty):
        head = markdown_table(["Name", "ID", "Priority"], ["Passage", label, "Must"])
        return f"{head}\n\nDescription: {duty}"

    facts = mined(*(card(*row) for row in LISTED)).facts

    assert [(fact.label, fact.claim) for fact in facts] == LISTED
    assert {fact.title for fact in facts} == {"Passage"}


def test_a_card_with_one_reference_is_no_list_of_ids():
    def card(label, duty):
        fields = ["Priority", "High", "Use case", "UC2.1"], ["Description", duty, "", ""]
        return markdown_table([label, "Passage", "", ""], *fields)

    assert rows_of(*(card(*row) for row in LISTED)) == LISTED


def test_a_priority_is_not_the_text():
    titles = [(label, f"Passage of group {label[3:]}") for label, _ in LISTED]
    body = ([label, title, "Must"] for label, title in titles)

    assert rows_of(markdown_table(["ID", "Title", "MoSCoW"], *body)) == titles


@pytest.mark.parametrize(
    ("kind", "other"), [("System Requirement", "Change Request"), ("Functional", "Risk")]
)
def test_items_of_another_type_in_one_series_are_no_requirements(kind, other):
    body = [[label, kind, duty] for label, duty in LISTED]
    body.append(["GT-11", other, "The wings could jam in frost."])

    assert rows_of(markdown_table(["ID", "Type", "Description"], *body)) == LISTED


def test_tests_with_ids_of_the_same_shape_are_no_requirements():
    tests = ["[TS-1] Remove the power from the gate.", "[TS-2] Hold a ticket to the reader."]

    found = rows_of("# Gates", *(f"[{label}] {duty}" for label, duty in LISTED), "# Trials", *tests)

    assert found == LISTED


def test_a_few_headings_in_the_imperative_are_no_requirements():
    found = rows_of("## 3.1 Add a new gate to the line", "It is drawn on the map.", *DUTIES)

    assert found == [(None, duty) for duty in DUTIES]


def test_numbered_titles_that_each_have_a_discussion_are_ids():
    texts = [*DUTIES, "Store spare keys in a safe."]
    sections = (
        f"### 3.1.{n} Passage\n\n{text}\n\n#### DISCUSSION\n\nIt was asked for."
        for n, text in enumerate(texts, 1)
    )

    assert rows_of(*sections) == [(f"3.1.{n}", text) for n, text in enumerate(texts, 1)]


def test_a_column_of_one_repeated_sentence_is_not_the_text():
    asked = "Bidders should explain how this is done."
    listed = [*LISTED, ("GT-11", "Ability to count riders.")]
    body = ([label, "Main line", duty, asked] for label, duty in listed)

    assert rows_of(markdown_table(["Ref", "Area", "Our need", "Evidence"], *body)) == listed


def test_an_id_before_the_text_wins_over_a_ticket_after_it():
    body = ([label, duty, f"TICKET-{n + 70}"] for n, (label, duty) in enumerate(LISTED))

    facts = mined(markdown_table(["Story", "Details", "Tracker"], *body)).facts

    assert [(fact.label, fact.claim) for fact in facts] == LISTED
    assert {fact.confidence for fact in facts} == {"verified"}


def test_a_mark_between_two_paragraphs_does_not_end_the_text():
    more = "The log shall be kept for a year."

    found = rows_of(f"[GT-0] {DUTIES[0]}", "A/-/T", more, *(f"[{a}] {b}" for a, b in LISTED[1:]))

    assert found[0] == ("GT-0", f"{DUTIES[0]} {more}")


def test_a_remark_may_touch_its_id():
    assert rows_of(*(f"[{label}]{{DRAFT}} {duty}" for label, duty in LISTED)) == LISTED


@pytest.mark.parametrize(
    "stub",
    [
        "Not used - see the second notice",
        "Requirement deprecated in issue 2.",
        "Dropped after the first review; it is out of scope.",
        "This requirement has been removed and is left blank.",
    ],
)
def test_a_stub_in_the_place_of_a_text_is_withdrawn(stub):
    assert rows_of(markdown_table(["ID", "Requirement"], *LISTED, ["GT-11", stub])) == LISTED


def test_tags_in_any_order_win_over_the_numbers_of_their_paragraphs():
    tagged = [(f"GT-{n * 37 % 101}", f"{DUTIES[n % 10][:-1]} in bay {n}.") for n in range(1, 25)]

    paragraphs = (f"2.1.{n} {duty} [{label}]" for n, (label, duty) in enumerate(tagged, 1))

    assert rows_of(*paragraphs) == tagged


def test_an_id_may_be_one_letter_and_a_clause_number():
    listed = [(f"F 1.{n}", duty) for n, duty in enumerate(DUTIES, 1)]

    assert rows_of(markdown_table(["Item", "Detail"], *listed)) == listed


def test_controls_with_no_modal_win_over_their_chapter_and_their_tests():
    controls = [(f"1.1.{n}", f"Each gate of row {n} is locked at night.") for n in range(1, 9)]
    body = ([f"{a} {b}", f"{a}.a Examine the log of the night."] for a, b in controls)

    table = markdown_table(["Requirements", "Testing Procedures"], *body)

    assert rows_of("# Requirement 1: Gates", table) == controls


def test_a_row_whose_importance_is_descoped_is_withdrawn():
    body = [[label, duty, "High"] for label, duty in LISTED]
    body.append(["GT-11", "The gate shall sing.", "DESCOPED"])

    assert rows_of(markdown_table(["ID", "Requirement", "Importance"], *body)) == LISTED
