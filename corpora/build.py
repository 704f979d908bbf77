"""Write the sample documents: `uv run python corpora/build.py`."""

import io
from pathlib import Path

import content
import docx
import numpy
import openpyxl
import pptx
import pymupdf
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

STYLE = """
body { font-family: sans-serif; font-size: 11pt; line-height: 1.35 }
h1 { font-size: 20pt } h2 { font-size: 13pt; margin-top: 16pt }
.item { margin-left: 24pt } .new-page { page-break-before: always }
table { border-collapse: collapse } td, th { border: 0.5pt solid #444; padding: 4pt }
td:first-child { white-space: nowrap } th { text-align: left }
"""


def lay_out(html, values, revision):
    story = pymupdf.Story(html.format(**{k: v[revision] for k, v in values.items()}), STYLE)
    paper = pymupdf.paper_rect("a4")
    writer = pymupdf.DocumentWriter(buffer := io.BytesIO())
    more = True
    while more:
        device = writer.begin_page(paper)
        more, _ = story.place(pymupdf.Rect(64, 72, paper.x1 - 64, paper.y1 - 72))
        story.draw(device)
        writer.end_page()
    writer.close()
    return pymupdf.open("pdf", buffer.getvalue())


def write_specification(path, revision):
    pdf = lay_out(content.PUMP_SPECIFICATION, content.PUMP_VALUES, revision)
    for page in pdf:
        page.insert_text(
            (75, 44), f"AL-SP-001 Booster pumps, revision {'AB'[revision]}", fontsize=8
        )
        page.insert_text((470, 806), f"Page {page.number + 1} of {len(pdf)}", fontsize=8)
    pdf.subset_fonts()
    pdf.ez_save(path)


def write_scan(path, revision):
    page = lay_out(content.SITE_CONDITIONS, content.SITE_VALUES, revision)[0]
    sharp = page.get_pixmap(dpi=150, colorspace=pymupdf.csGRAY).pil_image()
    skewed = numpy.asarray(sharp.rotate(1.2, Image.Resampling.BICUBIC, fillcolor=255))
    noisy = skewed * 0.94 + numpy.random.default_rng(revision).normal(0, 4, skewed.shape)
    Image.fromarray(noisy.clip(0, 255).astype("uint8")).save(
        jpeg := io.BytesIO(), "JPEG", quality=40
    )
    scan = pymupdf.open()
    scan.new_page().insert_image(page.rect, stream=jpeg.getvalue())
    scan.ez_save(path)


def write_controls(path, revision):
    document = docx.Document()
    numbering = document.part.numbering_part.element
    definition = f"""<w:abstractNum {nsdecls("w")} w:abstractNumId="90"><w:lvl w:ilvl="0">
        <w:start w:val="1"/><w:numFmt w:val="decimalZero"/><w:lvlText w:val="CTL-%1"/>
        </w:lvl></w:abstractNum>"""
    numbering.insert(0, parse_xml(definition))
    list_id = numbering.add_num(90).numId
    document.add_heading("Control system specification", 0)
    for title, requirements in content.CONTROL_SECTIONS.items():
        document.add_heading(title, 1)
        for text in requirements:
            if not (revision and text.startswith(content.DROPPED_IN_B)):
                properties = document.add_paragraph(text)._p.get_or_add_pPr()
                properties.get_or_add_numPr().get_or_add_numId().val = list_id
    document.add_paragraph(content.CONTROL_NOTE)
    document.add_heading("Interfaces", 1)
    table = document.add_table(0, 3, "Table Grid")
    for row in content.INTERFACES:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(path)


def write_schedule(path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Pumps"
    for row in [*content.SCHEDULE, content.HIDDEN_ROW]:
        sheet.append(row)
        sheet.cell(sheet.max_row, 3).number_format = '0 "kW"'
        sheet.cell(sheet.max_row, 4).number_format = "0.0%"
    sheet.row_dimensions[sheet.max_row].hidden = True
    book.save(path)


def write_review(path):
    deck = pptx.Presentation()
    for title, bullets, notes in content.SLIDES:
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
        slide.placeholders[1].text = "\n".join(bullets)
        slide.notes_slide.notes_text_frame.text = notes
    deck.core_properties.last_modified_by = ""
    deck.save(path)


def write_datasheets(folder):
    folder.mkdir(exist_ok=True)
    pdf = lay_out(content.ALDER_DATASHEET, {}, 0)
    pdf.subset_fonts()
    pdf.ez_save(folder / "alder.pdf")
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading("Birch 100 pump datasheet", 1)
    table = document.add_table(0, 2, "Table Grid")
    for texts in content.BIRCH_DATASHEET:
        for cell, text in zip(table.add_row().cells, texts, strict=True):
            cell.text = text
    document.save(folder / "birch.docx")
    (folder / "cedar.md").write_text(content.CEDAR_DATASHEET, encoding="utf-8")


def write_offers(folder):
    folder.mkdir(exist_ok=True)
    pdf = lay_out(content.ASHBY_OFFER, {}, 0)
    pdf.subset_fonts()
    pdf.ez_save(folder / "ashby.pdf")
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading("Brook Hydraulics: offer for the Alder Lane station", 1)
    for title, rows in (("Answers", content.BROOK_ANSWERS), ("Pump data", content.BROOK_DATA)):
        document.add_heading(title, 2)
        table = document.add_table(0, len(rows[0]), "Table Grid")
        for texts in rows:
            for cell, text in zip(table.add_row().cells, texts, strict=True):
                cell.text = text
    document.save(folder / "brook.docx")


if __name__ == "__main__":
    for revision, name in enumerate(("rev-a", "rev-b")):
        folder = Path(__file__).parent / "pump-station" / name
        folder.mkdir(parents=True, exist_ok=True)
        write_specification(folder / "pump-specification.pdf", revision)
        write_controls(folder / "control-system.docx", revision)
        write_scan(folder / "site-conditions-scan.pdf", revision)
    write_schedule(folder / "equipment-schedule.xlsx")
    write_review(folder / "design-review.pptx")
    write_datasheets(Path(__file__).parent / "datasheets")
    write_offers(Path(__file__).parent / "offers")
