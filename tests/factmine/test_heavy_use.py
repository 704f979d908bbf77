"""Outputs among the inputs, covered words, hand-overs, and work that must not be lost."""

import contextlib
import io
import json
import os
import re
import signal
import subprocess
import time
import zipfile
from pathlib import Path

import docx
import openpyxl
import pymupdf
import pytest
from PIL import Image, ImageDraw

from documents import pdf_of, word_file, write
from reports import all_text_in, rejecting
from support.command import COMMAND, attempt, printed, result
from workbooks import answer, column_of, rows_of

pytestmark = pytest.mark.usefixtures("here")


PLAIN = ("--local-models", "none", "--jobs", "1")


def add_text_box(workbook, text):
    """Add a text box to the sheet that has a picture."""
    with zipfile.ZipFile(workbook) as packed:
        parts = {name: packed.read(name) for name in packed.namelist()}
    corner = "<col>{0}</col><colOff>0</colOff><row>{0}</row><rowOff>0</rowOff>"
    shape = (
        f"<twoCellAnchor><from>{corner.format(5)}</from><to>{corner.format(9)}</to><sp><nvSpPr>"
        '<cNvPr id="9" name="Box"/><cNvSpPr txBox="1"/></nvSpPr><spPr/>'
        '<txBody xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><a:bodyPr/>'
        f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p></txBody></sp><clientData/></twoCellAnchor></wsDr>"
    )
    name = "xl/drawings/drawing1.xml"
    parts[name] = parts[name].replace(b"</wsDr>", shape.encode())
    with zipfile.ZipFile(workbook, "w") as packed:
        for name, content in parts.items():
            packed.writestr(name, content)


def is_in(workbook, text):
    with zipfile.ZipFile(workbook) as packed:
        return any(text.encode() in packed.read(name) for name in packed.namelist())


def as_png(image):
    image.save(stream := io.BytesIO(), "png")
    return stream.getvalue()


def files_left_by(stop, container, marker):
    """Stop a run, and return the files with the marker that stay in the temporary folder."""
    temporary = Path("temporary").resolve()
    temporary.mkdir()

    def found():
        with contextlib.suppress(OSError):
            return [p for p in temporary.rglob("*") if p.is_file() and marker in p.read_bytes()]
        return []

    run = subprocess.Popen(
        [*COMMAND, "requirements", container, *PLAIN],
        env=os.environ | {"TMPDIR": str(temporary)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while run.poll() is None and not found():
        time.sleep(0.05)
    run.send_signal(stop)
    run.wait(60)
    time.sleep(2)
    return found()


CABIN = (
    "CAB-01 The cabin shall be heated.\n\n"
    "CAB-02 The cabin shall have a seat.\n\n"
    "CAB-03 The cabin shall have a wiper."
)


def test_an_earlier_output_in_the_folder_does_not_revive_old_requirements():
    spec = "LFT-01 The lift shall carry {} kg.\n\nLFT-02 The doors shall close within 4 s."
    write("job/spec.md", spec.format(630))
    printed("requirements", "job", "-o", "job/matrix.xlsx", *PLAIN)
    write("job/spec.md", spec.format(1000))
    facts = result("requirements", "job", *PLAIN)["facts"]
    assert [fact["claim"] for fact in facts if "carry" in fact["claim"]] == [
        "The lift shall carry 1000 kg."
    ]


def test_a_checked_draft_in_the_folder_does_not_back_its_own_claims():
    write("job/sheet.md", "The lift carries 630 kg.")
    write("offer.md", "The lift carries 630 kg.")
    printed("check", "offer.md", "job", "-o", "job/checked.md", *PLAIN)
    write("job/sheet.md", "The doors are grey.")
    found = result("check", "offer.md", "job", *PLAIN)

    assert "sheet.md:1" in Path("job/checked.md").read_text("utf-8")
    assert (found["facts"], [p["reason"] for p in found["placeholders"]]) == ([], ["unsupported"])


def test_pages_that_the_job_was_told_to_skip_stay_out_of_an_exported_report():
    pdf_of("bid.pdf", "The crane shall lift 5 t.", "Our margin on Quillfeather is 31 percent.")
    printed("requirements", "bid.pdf", "--pages", "1", "-o", "facts.json", *PLAIN)
    printed("export", "facts.json", "-o", "report.html", "--jobs", "1")
    assert "The crane shall lift 5 t." in all_text_in("report.html")
    assert "Quillfeather" not in all_text_in("report.html")


def test_a_rejected_value_is_gone_or_marked_when_the_job_is_run_with_the_decisions():
    write("pumps/alder.md", "# Alder pump\n\nMass: 377 kg")
    write("pumps/birch.md", "# Birch pump\n\nMass: 40 kg")
    job = ("table", "pumps", "--field", "mass:quantity:kg", *PLAIN)
    decisions = rejecting(result(*job)["facts"], "377")
    printed(*job, "--previous", decisions, "-o", "table.csv")
    (row,) = (line for line in Path("table.csv").read_text("utf-8").splitlines() if "alder" in line)
    assert "377" not in row or "rejected" in row


def test_a_rejected_claim_loses_its_citation_in_the_draft_that_is_handed_over():
    write("sheet.md", "The housing is sealed.\n\nThe shaft is hardened.")
    write("offer.md", "The housing is sealed.\n\nThe shaft is hardened.")
    printed("check", "offer.md", "sheet.md", "-o", "facts.json", *PLAIN)
    decisions = rejecting(json.loads(Path("facts.json").read_text("utf-8"))["facts"], "sealed")
    printed("export", "facts.json", "--previous", decisions, "-o", "final.md")
    assert "The housing is sealed. [sheet.md:1]" not in Path("final.md").read_text("utf-8")


def test_a_verdict_in_ones_own_words_does_not_pass_for_one_on_amended_text():
    write("spec.md", CABIN)
    printed("requirements", "spec.md", "-o", "a.xlsx", *PLAIN)
    book = openpyxl.load_workbook("a.xlsx")
    sheet = book.worksheets[0]
    column = sheet.max_column + 1
    for row, value in enumerate(["Compliance", *["Fully compliant"] * 3], 1):
        sheet.cell(row, column, value)
    book.save("a.xlsx")
    write("spec.md", CABIN.replace("heated", "heated and cooled"))
    printed("requirements", "spec.md", "--previous", "a.xlsx", "-o", "b.xlsx", *PLAIN)
    write("spec.md", CABIN.replace("heated", "heated and cooled").replace("a wiper", "a horn"))
    printed("requirements", "spec.md", "--previous", "b.xlsx", "-o", "c.xlsx", *PLAIN)
    (row,) = (row for row in rows_of("c.xlsx") if row["Id"] == "CAB-01")
    is_marked = row["Change"] != "unchanged" or row.get("Earlier answer") or row["Status"]
    assert row["Compliance"] != "Fully compliant" or is_marked or row.get("Previous text")


def test_an_answer_in_a_merged_cell_stays_on_each_of_its_rows():
    write("spec.md", CABIN)
    printed("requirements", "spec.md", "-o", "a.xlsx", *PLAIN)
    book = openpyxl.load_workbook("a.xlsx")
    sheet = book.worksheets[0]
    column = column_of(sheet, "Response")
    sheet.cell(2, column, "Part of our standard cabin")
    sheet.merge_cells(start_row=2, end_row=4, start_column=column, end_column=column)
    book.save("a.xlsx")
    printed("requirements", "spec.md", "--previous", "a.xlsx", "-o", "b.xlsx", *PLAIN)
    is_merged = bool(openpyxl.load_workbook("b.xlsx").worksheets[0].merged_cells.ranges)
    responses = [row["Response"] for row in rows_of("b.xlsx")]
    assert is_merged or responses == ["Part of our standard cabin"] * 3


def test_a_text_box_in_the_workbook_is_kept_or_its_loss_is_told():
    write("spec.md", CABIN)
    printed("requirements", "spec.md", "-o", "a.xlsx", *PLAIN)
    book = openpyxl.load_workbook("a.xlsx")
    Image.new("RGB", (60, 30), "navy").save("logo.png")
    book.create_sheet("Cover").add_image(openpyxl.drawing.image.Image("logo.png"), "A1")
    book.save("a.xlsx")
    add_text_box("a.xlsx", "All answers assume indoor use")
    done = attempt("requirements", "spec.md", "--previous", "a.xlsx", "-o", "b.xlsx", *PLAIN)
    is_told = re.search("text box|shape|drawing", done.stderr, re.IGNORECASE)
    assert is_told or is_in("b.xlsx", "All answers assume indoor use")


def test_a_workbook_with_answers_is_not_replaced_by_one_that_lacks_them():
    write("spec.md", CABIN)
    printed("requirements", "spec.md", "-o", "blank.xlsx", *PLAIN)
    printed("requirements", "spec.md", "-o", "returned.xlsx", *PLAIN)
    answer("returned.xlsx", lambda row: f"Offered for {row['Id']}")
    printed("requirements", "spec.md", "--previous", "returned.xlsx", "-o", "master.xlsx", *PLAIN)
    Path("returned.xlsx").unlink()
    attempt("requirements", "spec.md", "--previous", "blank.xlsx", "-o", "master.xlsx", *PLAIN)
    assert rows_of("master.xlsx")[0]["Response"] == "Offered for CAB-01"


def test_a_replaced_figure_in_a_pdf_is_not_passed_over():
    for name, holes in (("old.pdf", 2), ("new.pdf", 4)):
        image = Image.new("RGB", (400, 300), "white")
        pen = ImageDraw.Draw(image)
        pen.rectangle((20, 20, 380, 280), outline="black", width=4)
        for hole in range(holes):
            pen.rectangle((50 + 80 * hole, 120, 90 + 80 * hole, 160), fill="grey")
        pdf = pymupdf.open()
        page = pdf.new_page()
        page.insert_text((72, 100), "The bracket shall be drilled as Figure 1 shows.")
        page.insert_image((72, 130, 372, 355), stream=as_png(image))
        pdf.save(name)
    compared = result("compare", "old.pdf", "new.pdf", *PLAIN)
    assert [p["reason"] for p in compared["placeholders"]] == ["not_examined"]
    assert "picture" in compared["placeholders"][0]["why"]


@pytest.mark.posix("SIGTERM")
def test_a_run_that_is_told_to_stop_leaves_no_unpacked_documents():
    text = "".join(f"Quillfeather unit {n} shall report within {n} s.\n\n" for n in range(3000))
    with zipfile.ZipFile("bid.zip", "w") as packed:
        packed.writestr("prices.md", text)
    assert files_left_by(signal.SIGTERM, "bid.zip", b"Quillfeather") == []


def test_a_changed_statement_in_a_running_header_or_footer_is_not_passed_over():
    for name, unit in (("old.docx", "millimetres"), ("new.docx", "inches")):
        document = docx.Document(
            word_file(name, "The gap shall be 5 at most.", "The plate shall be 12 thick.")
        )
        document.sections[0].footer.paragraphs[0].text = f"All dimensions are in {unit}."
        document.save(name)
    compared = result("compare", "old.docx", "new.docx", *PLAIN)
    assert compared["changes"] or compared["placeholders"] or compared.get("notices")
