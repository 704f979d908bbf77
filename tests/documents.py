"""Make real files for tests, and read them without worker processes."""

import io
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import docx
import numpy
import pymupdf
from PIL import Image

from factmine_ingest.formats import read_file
from factmine_ingest.markdown_writer import to_markdown
from factmine_ingest.read_options import ReadOptions
from support.typesetting import lay_out

TESTS = Path(__file__).parent
SAMPLES = TESTS.parent / "corpora" / "pump-station"


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def save(pdf, name, **options):
    return write(name, pdf.tobytes(**options))


def pdf_of(name, *pages, **options):
    """Write a PDF with a page for each text, and a line for each of its lines."""
    pdf = pymupdf.open()
    for text in pages:
        pdf.new_page().insert_text((72, 200), text, fontsize=11, lineheight=2.2)
    return save(pdf, name, **options)


def docx_of(name, *paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(name)
    return Path(name)


def picture_of(html, angle=0.0, noise=0.0):
    sharp = lay_out(html)[0].get_pixmap(dpi=170, colorspace=pymupdf.csGRAY).pil_image()
    turned = numpy.asarray(sharp.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor=255))
    noisy = turned + numpy.random.default_rng(0).normal(0, noise, turned.shape)
    return Image.fromarray(noisy.clip(0, 255).astype("uint8"))


def png_of(text):
    page = pymupdf.open().new_page(width=400, height=80)
    page.insert_text((20, 45), text, fontsize=18)
    return page.get_pixmap(dpi=150).tobytes("png")


def add_scan(pdf, picture):
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=70)
    page = pdf.new_page(width=picture.width * 72 / 170, height=picture.height * 72 / 170)
    page.insert_image(page.rect, stream=jpeg.getvalue())
    return pdf


def scan_of(name, html, **flaws):
    return save(add_scan(pymupdf.open(), picture_of(html, **flaws)), name)


def resaved(path, suffix, folder="."):
    """Have LibreOffice save the file in another format, and return the new path."""
    with tempfile.TemporaryDirectory() as profile:
        command = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless"]
        command += ["--convert-to", suffix, "--outdir", folder, path]
        subprocess.run(command, check=True, capture_output=True)
    return Path(folder, Path(path).stem + "." + suffix)


def read(path, **options):
    return read_file(Path(path), ReadOptions(**options), {})


def markdown_of(path, **options):
    document = read(path, **options)
    assert not document.gaps
    return to_markdown(document)


def claims(result):
    return [fact.claim for fact in result.facts]


def markdown_table(header, *body):
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def html_table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def in_format(suffix, html, name="a"):
    """Write the same content as a PDF or as HTML."""
    return save(lay_out(html), f"{name}.pdf") if suffix == "pdf" else write(f"{name}.html", html)


def blocks_of(path, kind):
    document = read(path)
    return [document[block.span] for block in document.blocks if block.kind is kind]


def tables_of(path):
    """Return the file's tables, with a merged cell repeated in each place that it covers."""
    document = read(path)
    return [
        [[document[cell] for cell in row.filled] for row in table.rows] for table in document.tables
    ]


def repacked(path, edit):
    """`edit` takes the name and the bytes of a part, and gives its new bytes or None."""
    with zipfile.ZipFile(path) as old:
        parts = {name: edit(name, old.read(name)) for name in old.namelist()}
    with zipfile.ZipFile(path, "w") as new:
        for name, part in parts.items():
            if part is not None:
                new.writestr(name, part)
    return path


def as_strict(path):
    transitional = re.compile(rb"schemas\.openxmlformats\.org/(\w+ml|officeDocument)/2006/")
    return repacked(path, lambda _, part: transitional.sub(rb"purl.oclc.org/ooxml/\1/", part))


def fact_with(found, words):
    hits = [fact for fact in found if words in fact["claim"]]
    assert hits, f"no fact holds {words!r}"
    return hits[0]


def word_file(name, *parts, level=2):
    """A string is a paragraph, or with "# " a heading; a list of rows is a table."""
    document = docx.Document()
    for part in parts:
        if isinstance(part, list):
            table = document.add_table(len(part), len(part[0]), style="Table Grid")
            for row, texts in zip(table.rows, part, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
        elif part.startswith("# "):
            document.add_heading(part[2:], level)
        else:
            document.add_paragraph(part)
    document.save(name)
    return name


def reqif_validation(path):
    """Return what the reqif package's validator says of a file."""
    validator = [sys.executable, "-c", "from reqif.cli.main import main; main()"]
    command = [*validator, "validate", "--use-reqif-schema", path]
    return subprocess.check_output(command, text=True)
