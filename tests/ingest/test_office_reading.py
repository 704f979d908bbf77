"""Slides, sheets and Word files, as their authors usually lay them out."""

import re
import zipfile
from pathlib import Path

import docx
import openpyxl
import pptx
import pytest
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

from support.command import printed, result

pytestmark = pytest.mark.usefixtures("here")


def is_disclosed(found):
    coverage = found["coverage"]
    return bool(coverage["gaps"]) or any(file["left_out"] for file in coverage["files"])


def modalities(found, words):
    return {fact["modality"] for fact in found["facts"] if words in fact["claim"]}


def test_each_list_on_a_comparison_slide_stays_under_its_own_lead_in():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts.get_by_name("Comparison"))
    slide.shapes.title.text = "Scope"
    boxes = [box for box in slide.placeholders if box != slide.shapes.title]
    boxes.sort(key=lambda box: (box.left, box.top))
    texts = [
        "The contractor shall:",
        "supply the cranes\ninsure the site",
        "The contractor shall not:",
        "dig below the quay wall\nwork at night",
    ]
    for box, text in zip(boxes, texts, strict=True):
        box.text = text
    for lead_in in boxes[::2]:
        look = lead_in.text_frame.paragraphs[0]._p.get_or_add_pPr()
        look.append(parse_xml(f"<a:buNone {nsdecls('a')}/>"))
    deck.save("scope.pptx")

    found = result("requirements", "scope.pptx")

    assert modalities(found, "supply the cranes") == {"mandatory"}
    assert modalities(found, "work at night") == {"prohibited"}


def test_a_second_table_on_a_sheet_keeps_its_own_column_titles():
    book = openpyxl.Workbook()
    for row in [
        ("Item", "Mass (kg)", "Length (m)"),
        ("Beam", 120, 6),
        ("Post", 45, 3),
        (),
        (),
        ("Item", "Price (EUR)", "Lead time (days)"),
        ("Hinge", 14, 21),
        ("Latch", 9, 35),
    ]:
        book.active.append(row)
    book.save("parts.xlsx")

    def answers(question):
        found = result("ask", question, "parts.xlsx", "--local-models", "none")
        return " ".join(fact["claim"] for fact in found["facts"])

    assert "14" not in answers("What is the mass of the hinge?")
    assert "14" in answers("What is the price of the hinge?")


def test_a_priority_merged_down_a_sheet_holds_for_every_row_that_it_covers():
    book = openpyxl.Workbook()
    for row in [
        ("ID", "Priority", "Requirement"),
        ("R-1", "Optional", "Export the log as CSV."),
        ("R-2", None, "Export the log as XML."),
        ("R-3", "Mandatory", "Lock the screen after 5 min."),
    ]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save("list.xlsx")

    assert modalities(result("requirements", "list.xlsx"), "as XML") == {"optional"}


def test_an_obligation_in_a_word_footer_is_read_or_counted_as_left_out():
    document = docx.Document()
    footer = document.sections[0].footer
    footer.paragraphs[0].text = "Printed copies shall be destroyed after 30 days."
    document.add_paragraph("The kiln shall reach 900 °C.")
    document.save("kiln.docx")

    found = result("requirements", "kiln.docx")

    assert modalities(found, "Printed copies") or is_disclosed(found)


def test_a_word_file_saved_as_strict_open_xml_is_read():
    document = docx.Document()
    document.add_paragraph("The kiln shall cool within 9 hours.")
    document.save("usual.docx")
    usual = rb"http://schemas.openxmlformats.org/(wordprocessingml|officeDocument|drawingml)/2006/"
    with zipfile.ZipFile("usual.docx") as source, zipfile.ZipFile("strict.docx", "w") as copy:
        for name in source.namelist():
            part = re.sub(usual, rb"http://purl.oclc.org/ooxml/\1/", source.read(name))
            copy.writestr(name, part)

    assert modalities(result("requirements", "strict.docx"), "within 9 hours") == {"mandatory"}


def test_a_wiki_page_exported_to_word_is_read_or_is_a_gap():
    lines = [
        "Date: Mon, 4 Mar 2030 10:00:00 +0000",
        "Subject: Exported page",
        "MIME-Version: 1.0",
        'Content-Type: multipart/related; boundary="part"',
        "",
        "--part",
        "Content-Type: text/html; charset=UTF-8",
        "Content-Transfer-Encoding: quoted-printable",
        "",
        '<html><body><h1>Login</h1><p class=3D"text">The portal shall lock an account aft=',
        "er 5 failed attempts.</p></body></html>",
        "--part--",
    ]
    Path("login.doc").write_bytes("\r\n".join(lines).encode())

    found = result("requirements", "login.doc")

    assert modalities(found, "after 5 failed attempts") or found["coverage"]["gaps"]


def test_a_page_in_the_encoding_that_it_declares_keeps_its_letters():
    sentence = "The valves shall be delivered to Łódź and Plzeň."
    page = f'<html><head><meta charset="windows-1250"></head><body><p>{sentence}</p></body></html>'
    Path("delivery.html").write_bytes(page.encode("cp1250"))

    assert sentence in printed("convert", "delivery.html")
