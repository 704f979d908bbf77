"""What a reviewer typed stays, and stays on its own row."""

from pathlib import Path

import docx
import openpyxl
import pymupdf
import pytest
from openpyxl.styles import PatternFill
from openpyxl.utils import get_column_letter

from documents import markdown_table, pdf_of, write
from support.command import attempt, attempt_apart, printed
from workbooks import answer, rows_of

pytestmark = pytest.mark.usefixtures("here")

TWO = "The hoist shall stop at the upper limit.\n\nThe winch shall hold 2 t."


def matrix(source, response_for=lambda row: f"about {row['Text']}"):
    printed("requirements", source, "-o", "old.xlsx")
    return answer("old.xlsx", response_for)


def carried(source):
    printed("requirements", source, "--previous", "old.xlsx", "-o", "new.xlsx")
    return [row for row in rows_of("new.xlsx") if row["Change"] != "vanished"]


def test_an_answer_stays_with_its_file_when_files_share_a_name():
    clause = "The supplier shall hold public liability insurance."
    write("lots/lot2/spec.md", clause)
    write("lots/lot3/spec.md", clause)
    matrix("lots", lambda row: row["Source"])
    write("lots/lot1/spec.md", clause)
    answers = {row["Source"]: row["Response"] for row in carried("lots") if row["Response"]}
    assert answers == {name: name for name in ("lots/lot2/spec.md", "lots/lot3/spec.md")}


def test_an_answer_stays_with_its_section_when_a_figure_becomes_a_neighbours():
    text = (
        "## Kestrel\n\nThe gearbox shall hold {} litres of oil.\n\n"
        "## Osprey\n\nThe gearbox shall hold {} litres of oil."
    )
    matrix(write("a/spec.md", text.format(3, 7)), lambda row: row["Section"])
    rows = carried(write("b/spec.md", text.format(7, 9)))

    assert [row["Section"] for row in rows] == ["Kestrel", "Osprey"]
    for row in rows:
        assert row["Response"] in (row["Section"], None)
        assert row["Change"] != "unchanged"


def test_a_requirement_that_became_mandatory_is_marked_changed():
    old, new = (
        markdown_table(
            ["ID", "Requirement", "Priority"], ["R-101", "The kiosk shall print a receipt.", p]
        )
        for p in ("Could", "Must")
    )
    matrix(write("a/spec.md", old), lambda row: "Optional, so not offered")
    assert [row["Change"] for row in carried(write("b/spec.md", new))] == ["changed"]


def test_answers_follow_their_row_id_when_the_text_column_is_renamed():
    book = matrix(write("spec.md", TWO))
    next(cell for cell in book.worksheets[0][1] if cell.value == "Text").value = "Requirement"
    book.save("old.xlsx")
    assert [(row["Text"], row["Response"]) for row in carried("spec.md")] == [
        (text, f"about {text}") for text in TWO.split("\n\n")
    ]


def test_a_backup_sheet_does_not_outrank_the_matrix():
    book = matrix(write("spec.md", TWO), lambda row: "withdrawn answer")
    live = book.worksheets[0]
    book.move_sheet(book.copy_worksheet(live), 1 - len(book.worksheets))
    for cell in (cell for row in live for cell in row if cell.value == "withdrawn answer"):
        cell.value = "final answer"
    book.save("old.xlsx")
    done = attempt("requirements", "spec.md", "--previous", "old.xlsx", "-o", "new.xlsx")
    if done.returncode == 0:
        header, *rows = openpyxl.load_workbook("new.xlsx")[live.title].values
        rows = [dict(zip(header, row, strict=True)) for row in rows]
        assert {r["Response"] for r in rows if r["Change"] != "vanished"} == {"final answer"}


def test_a_formula_on_an_own_sheet_still_counts_the_same_column():
    def counting(name):
        letter = get_column_letter(list(rows_of(name)[0]).index("Status") + 1)
        return f'=COUNTIF(Requirements!{letter}:{letter},"Compliant")'

    book = matrix(write("spec.md", TWO))
    book.create_sheet("Summary")["A1"] = counting("old.xlsx")
    book.save("old.xlsx")
    carried("spec.md")
    cell = openpyxl.load_workbook("new.xlsx")["Summary"]["A1"]
    assert cell.data_type != "f" or cell.value == counting("new.xlsx")


@pytest.mark.posix("a limit on memory")
def test_a_coloured_cell_far_below_the_matrix_costs_no_memory():
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    book = matrix(write("spec.md", TWO))
    book.worksheets[0]["A1048576"].fill = PatternFill("solid", fgColor="FFFF00")
    book.save("old.xlsx")
    job = ("requirements", "spec.md", "--previous", "old.xlsx", "--jobs", 1, "-o", "new.xlsx")
    assert attempt_apart(*job, preexec_fn=limit).returncode == 0


def test_a_word_file_that_someone_wrote_is_not_overwritten():
    reply = docx.Document()
    reply.add_paragraph("Our reply to the tender, a week's work.")
    reply.save("reply.docx")
    before = Path("reply.docx").read_bytes()
    attempt("requirements", write("specs/spec.md", TWO), "-o", "reply.docx")
    assert Path("reply.docx").read_bytes() == before


def test_notes_on_a_highlighted_copy_survive_another_run():
    pdf_of("spec.pdf", "The hoist shall stop at the upper limit.")
    printed("requirements", "spec.pdf", "--highlight", "marked")
    (copy,) = Path("marked").iterdir()
    with pymupdf.open(copy) as pdf:
        pdf[0].add_text_annot((40, 40), "Ask the client which limit.")
        pdf.saveIncr()
    attempt("requirements", "spec.pdf", "--highlight", "marked")
    page = pymupdf.open(copy)[0]
    assert "Ask the client which limit." in [note.info["content"] for note in page.annots()]
