"""An id or a value is what the page means by it, not whatever stands nearest."""

import pytest

from documents import docx_of, word_file, write
from support.command import result

pytestmark = pytest.mark.usefixtures("here")


def labels(path):
    return [fact.get("label") for fact in result("requirements", path)["facts"]]


def test_a_tag_that_ends_its_sentence_is_the_id():
    text = (
        "# 3 Links\n\nThe relay MUST drop a frame with no sender [RLY-3.1-1]. Frames are short.\n\n"
        "The relay MUST answer a probe within 2 s [RLY-3.1-2].\n\n"
        "A station MUST NOT probe twice in one second [RLY-3.2-1].\n"
    )
    assert labels(write("relay.md", text)) == ["RLY-3.1-1", "RLY-3.1-2", "RLY-3.2-1"]


def test_an_id_with_words_in_it_on_the_line_above_is_the_id():
    rules = (
        "A function shall have one exit.",
        "A loop shall have a bound.",
        "A cast shall be named.",
    )
    text = "".join(f"**Coding Rule {n}**\n\n{rule}\n\n" for n, rule in enumerate(rules, 41))
    assert labels(write("rules.md", text)) == [f"Coding Rule {n}" for n in (41, 42, 43)]


def test_a_mapping_table_that_repeats_a_requirement_does_not_rename_it():
    duties = {
        "2.1.1": "Lock each cabinet that holds a spare key.",
        "2.1.2": "Record each visit to the server room.",
        "2.1.3": "Escort visitors while they are on the floor.",
    }
    body = "".join(f"{number} {duty}\n\n" for number, duty in duties.items())
    rows = "".join(f"| {n} {duty} | PE-{i} |\n" for i, (n, duty) in enumerate(duties.items(), 3))
    text = f"# Requirements\n\n{body}# Annex D Mapping\n\n"
    text += f"| Requirement | Other scheme |\n|---|---|\n{rows}"
    assert labels(write("controls.md", text)) == list(duties)


def test_a_page_number_in_the_contents_is_not_a_value():
    titles = ("Notices", "Waivers", "Costs", "Governing Law", "Counterparts")
    rows = "".join(f"| {title} | {n} |\n" for n, title in enumerate(titles, 41))
    text = (
        f"Contents\n\n| Definitions | 2 |\n|---|---|\n{rows}\n"
        "This Agreement is a contract under the laws of Ontario.\n"
    )
    found = result("table", write("loan.md", text), "--field", "governing law")
    assert [fact["value"] for fact in found["facts"]] == ["Ontario"]


def test_the_scale_over_a_table_belongs_to_its_figures():
    text = (
        "# Balance sheet\n\n(In thousands of dollars)\n\n| Item | Amount |\n|---|---|\n"
        "| Inventories | $ 1,204 |\n| Total assets | $ 8,310 |\n"
    )
    found = result("table", write("accounts.md", text), "--field", "total assets:money")
    assert [fact["value"] for fact in found["facts"]] == [8_310_000]


def test_a_tag_that_ends_its_sentence_is_the_id_in_another_form():
    duties = (
        "The kiln shall log its heat",
        "The door shall lock above 80 °C",
        "The fan shall run on",
    )
    name = docx_of("kiln.docx", *(f"{duty} (CHECK:{n})." for n, duty in enumerate(duties, 204)))
    assert labels(name) == ["CHECK:204", "CHECK:205", "CHECK:206"]


def test_a_page_number_in_the_contents_is_not_a_value_in_another_form():
    titles = ("Premises", "Rent", "Deposit", "Repairs", "Insurance", "Notices")
    contents = [[title, str(3 + 2 * n)] for n, title in enumerate(titles)]
    name = word_file("lease.docx", "Index", contents, "The tenant lodges 2,400 euros on signing.")
    found = result("table", name, "--field", "deposit:number", "--local-models", "none")
    told = [fact["value"] for fact in found["facts"]] + [p["reason"] for p in found["placeholders"]]
    assert told in ([2400], ["not_found"])


def test_the_scale_over_a_table_belongs_to_its_figures_in_another_form():
    rows = [["€ million", "Group"], ["Order intake", "412.5"], ["Net debt", "96.0"]]
    found = result(
        "table", word_file("results.docx", "Key figures", rows), "--field", "net debt:money"
    )
    assert [fact["value"] for fact in found["facts"]] == [96_000_000]
