"""What factmine and other converters make of the same files."""

import os
import re
import sys
import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path

import pymupdf

import conversion
from factmine_ingest.read_options import Ocr, ReadOptions
from product import CORPORA, Row, markdown, without_markers
from support.hard_cases import CASES
from text import f1, mean, words
from timing import children_cpu

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "OMP_THREAD_LIMIT": "1"}

Converter = Callable[[Path], str]


def bare_pass(path: Path) -> str:
    flags = pymupdf.TEXTFLAGS_DICT & ~pymupdf.TEXT_PRESERVE_IMAGES
    with pymupdf.open(path) as pdf:
        for page in pdf:
            page.get_text("dict", flags=flags)
    return ""


def with_factmine(path: Path, ocr: Ocr = Ocr.AUTO) -> str:
    """Read one file as a worker does, and return its markdown."""
    from factmine_ingest.formats import read_ahead, read_file, read_range
    from factmine_ingest.markdown_writer import to_markdown
    from factmine_ingest.paging import PagePlan

    options = ReadOptions(ocr)
    read = read_file(path, options, {})
    if isinstance(read, PagePlan):
        ahead = {p.number: p for part in read.ahead for p in read_ahead(path, options, part, {})}
        read = read.document(
            [p for part in read.ranges for p in read_range(path, options, part, ahead)]
        )
    return to_markdown(read)


def with_ocr_off(path: Path) -> str:
    return with_factmine(path, Ocr.NEVER)


def with_anydoc(path: Path) -> str:
    import anydoc

    return anydoc.to_markdown(str(path))


def with_pymupdf4llm(path: Path, pages: list[int] | None = None) -> str:
    import pymupdf4llm

    return pymupdf4llm.to_markdown(str(path), pages=pages, use_ocr=False)


def with_markitdown(path: Path) -> str:
    return markitdown().convert(path).markdown


@cache
def markitdown():
    from markitdown import MarkItDown

    return MarkItDown()


CONVERTERS: dict[str, Converter] = {
    "factmine": with_ocr_off,
    "anydoc": with_anydoc,
    "markitdown": with_markitdown,
    # Last, because importing it changes how PyMuPDF extracts text.
    "pymupdf4llm": with_pymupdf4llm,
}


def attempt(converter: Converter, path: Path) -> str | None:
    try:
        return converter(path)
    except Exception as error:
        print(f"{converter.__name__}: {path.name}: {type(error).__name__}", file=sys.stderr)
        return None


def convert_folder(converter: Converter, folder: Path) -> dict[str, str]:
    """Return each file's markdown. A file that fails has none."""
    paths = sorted(p for p in folder.rglob("*") if p.is_file() and p.suffix != ".json")
    converted = {path.name: attempt(converter, path) for path in paths}
    return {name: without_markers(text) for name, text in converted.items() if text is not None}


def quality() -> Row:
    """Score every converter with OCR off."""
    with redirect_stdout(sys.stderr):
        return {name: scores(partial(convert_folder, c)) for name, c in CONVERTERS.items()}


def scores(convert: conversion.Convert) -> Row:
    return {
        "headings_f1": conversion.headings(CORPORA / "rfc", convert)["f1"],
        "tables_f1": conversion.tables(CORPORA / "icdar2013-us", convert)["f1"],
        "mortgage_word_f1": word_f1(convert(CORPORA / "mortgage" / "clean")),
        "cases": conversion.cases(CASES, convert)["passed"],
    }


def word_f1(converted: dict[str, str]) -> float:
    return mean(
        f1(
            words(re.sub(r"</?\w+ ?/?>", " ", converted.get(f"{truth.stem}.pdf", ""))),
            words(truth.read_text(encoding="utf-8")),
        )
        for truth in (CORPORA / "mortgage" / "ground_truth").rglob("*.txt")
    )


def with_tesseract(path: Path) -> str:
    """Run plain Tesseract on each page's embedded image."""
    import pytesseract

    texts = []
    with pymupdf.open(path) as pdf, tempfile.TemporaryDirectory() as folder:
        for xref, *_ in (image for page in pdf for image in page.get_images()):
            image = pdf.extract_image(xref)
            (file := Path(folder, f"page.{image['ext']}")).write_bytes(image["image"])
            texts.append(pytesseract.image_to_string(str(file)))
    return "\n".join(texts)


def scans_beside_tesseract() -> Row:
    """factmine's time is that of the whole command; Tesseract's is its own process's alone."""
    rows = {}
    for name, convert in {
        "factmine": lambda folder: markdown(folder, "--no-cache"),
        "tesseract": lambda folder: convert_folder(with_tesseract, folder),
    }.items():
        before = children_cpu()
        rows[name] = conversion.scans(CORPORA / "mortgage", convert)
        rows[name]["cpu_seconds"] = round(children_cpu() - before, 1)
    ratio = rows["factmine"]["cpu_seconds"] / rows["tesseract"]["cpu_seconds"]
    return rows | {"cpu_over_tesseract": round(ratio, 2)}
