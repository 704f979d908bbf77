"""An answer on a row that changed, or may have, is marked until a person clears the mark."""

import io
import json
import zipfile

import docx
import openpyxl
import pymupdf
import pytest
from PIL import Image

import factmine
from documents import repacked, resaved, save, write
from support.command import attempt, printed
from workbooks import answer, rows_of

pytestmark = pytest.mark.usefixtures("here")
SPEC = "CAB-01 The cabin shall be heated.\n\nCAB-02 The cabin shall have a seat."


def carried(source, previous, to):
    printed("requirements", source, "--previous", previous, "-o", to, "--ocr", "never")
    return [(row.get("Earlier answer"), row.get("Previous text")) for row in rows_of(to)]


def answered(source):
    printed("requirements", source, "-o", "0.xlsx", "--ocr", "never")
    return answer("0.xlsx", lambda row: "Erfüllt")


def test_the_mark_and_the_wording_that_was_answered_last_until_the_mark_is_deleted():
    answered(write("a.md", SPEC))
    write("a.md", SPEC.replace("heated", "cooled"))

    for round in range(3):
        assert carried("a.md", f"{round}.xlsx", f"{round + 1}.xlsx") == [
            ("Changed, look again.", "The cabin shall be heated."),
            (None, None),
        ]
    answer("3.xlsx", lambda row: None, "Earlier answer")

    assert carried("a.md", "3.xlsx", "4.xlsx") == [(None, None)] * 2
    assert [row["Response"] for row in rows_of("4.xlsx")] == ["Erfüllt"] * 2


def picture(shade):
    Image.new("L", (300, 200), shade).save(png := io.BytesIO(), "png")
    return png


def in_word(shade, last):
    word = docx.Document()
    word.add_paragraph("The bracket shall be drilled as in Figure 1.")
    word.add_paragraph("The plate shall be cut like this:")
    word.add_picture(picture(shade))
    word.add_paragraph("Figure 1 Holes")
    word.add_paragraph(last)
    word.save("a.docx")
    return "a.docx"


def in_pdf(shade, last, is_drawn=False):
    page = (pdf := pymupdf.open()).new_page()
    page.insert_text((72, 100), "The bracket shall be drilled as in Figure 1.")
    page.insert_text((72, 140), "The plate shall be cut like this.")
    if is_drawn:
        page.draw_circle((200, 260), shade / 2)
    else:
        page.insert_image((72, 160, 372, 360), stream=picture(shade).getvalue())
    page.insert_text((72, 380), "Figure 1 Holes")
    page.insert_text((72, 440), last)
    return save(pdf, "a.pdf")


@pytest.mark.parametrize("make", [in_word, in_pdf, lambda *args: in_pdf(*args, is_drawn=True)])
@pytest.mark.parametrize("shade", [90, 140], ids=["same", "replaced"])
def test_a_replaced_picture_marks_the_rows_that_go_with_it(make, shade):
    answered(make(90, "The lid shall lock."))

    marks = carried(make(shade, "The lid shall lock. It is red."), "0.xlsx", "1.xlsx")

    assert [mark is not None for mark, _ in marks] == [shade != 90, shade != 90, False]


def test_a_row_that_never_kept_its_attributes_is_marked():
    write("a.csv", "ID,Requirement,Priority\nK-01,The gate shall log each entry.,Must\n")
    row = {"id": "1", "sheet": "facts", "label": "K-01", "source": "a.csv"}
    row |= {"text": "The gate shall log each entry.", "answers": {"Response": "Optional"}}
    write("old.json", json.dumps({"columns": [], "rows": [row]}))

    ((mark, _),) = carried("a.csv", "old.json", "1.xlsx")

    assert "did not keep its title, context or attributes" in mark


def test_what_cannot_be_carried_is_named_in_the_terminal_and_for_good_in_the_workbook():
    answered(write("a.md", SPEC))
    sparks = b'<extLst><ext uri="{0}"><sparklineGroups xmlns="urn:x"/></ext></extLst></worksheet>'
    repacked("0.xlsx", lambda n, p: p.replace(b"</worksheet>", sparks) if "sheet1" in n else p)
    with zipfile.ZipFile("0.xlsx", "a") as book:
        book.writestr("xl/vbaProject.bin", b"x"), book.writestr("xl/novel/part.xml", b"<a/>")

    told = attempt("requirements", "a.md", "--previous", "0.xlsx", "-o", "1.xlsx").stderr
    carried("a.md", "1.xlsx", "2.xlsx")

    lost = ["macros", "the part xl/novel/part.xml", "sparklines, on the sheet “Requirements”"]
    assert f"Not carried over: {', '.join(lost)}." in told
    assert [text for (text,) in openpyxl.load_workbook("2.xlsx")["Not carried over"].values] == lost


def test_a_workbook_is_replaced_by_one_with_all_its_answers_and_by_no_other():
    answered(write("a.md", SPEC))
    for _ in range(2):
        carried("a.md", "0.xlsx", "master.xlsx")
    answer("0.xlsx", lambda row: "Erfüllt" if row["Id"] == "CAB-01" else None)

    done = attempt("requirements", "a.md", "--previous", "0.xlsx", "-o", "master.xlsx")

    assert (done.returncode, "(Response of CAB-02)" in done.stderr) == (2, True)


def test_a_text_too_long_for_a_cell_says_so_and_a_change_in_its_rest_is_seen():
    def spec(end):
        return write("a.md", "The pump shall run " + "and run " * 5000 + end)

    answered(spec("fast."))

    assert rows_of("0.xlsx")[0]["Text"].count("[Cut here: a cell holds no more.") == 1
    assert carried("a.md", "0.xlsx", "1.xlsx") == [(None, None)]
    assert carried(spec("slowly."), "0.xlsx", "2.xlsx")[0][0] == "Changed, look again."


def test_a_comment_too_long_for_a_cell_is_continued():
    result = factmine.requirements(write("a.md", "The pump shall run."))
    row = {"id": result.facts[0].id, "sheet": "facts", "text": "The pump shall run."}
    row |= {"source": "a.md", "answers": {"Comment": "so " * 12_000 + "on"}}
    write("d.json", json.dumps({"columns": [], "rows": [row]}))

    factmine.carry_over(result, "d.json").save("a.xlsx")

    whole = "".join(text for (text,) in openpyxl.load_workbook("a.xlsx")["Not carried over"].values)
    assert whole.endswith(row["answers"]["Comment"])


@pytest.mark.needs("soffice")
@pytest.mark.parametrize("suffix", ["xlsx", "docx"])
def test_a_wide_matrix_prints_legibly(suffix):
    header = ",".join(["ID", "Requirement", *(f"Field {n}" for n in "ABCDEFGH")])
    rows = (f"K-0{n},The gate shall log entry {n}.{',Verification by test' * 8}" for n in (1, 2, 3))
    answered(write("a.csv", "\n".join([header, *rows])))
    printed("requirements", "a.csv", "--previous", "0.xlsx", "-o", f"out.{suffix}")

    pages = [page.get_text("dict") for page in pymupdf.open(resaved(f"out.{suffix}", "pdf"))]

    lines = (line for page in pages for block in page["blocks"] for line in block["lines"])
    spans = [span for line in lines for span in line["spans"]]
    assert min(span["size"] for span in spans) >= 7
    assert "Erfüllt" in {span["text"].strip() for span in spans}
