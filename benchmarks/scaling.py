"""How time and memory grow with the input."""

import tempfile
from dataclasses import asdict
from itertools import cycle
from pathlib import Path

import pymupdf

from product import CORPORA, Row
from timing import cost_of


def long_pdf() -> Row:
    """The RFCs bound one after another into 500 and 5,000 pages."""
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        for pages in (500, 5000):
            book, path = pymupdf.open(), Path(folder, f"{pages}.pdf")
            for part in cycle(sorted((CORPORA / "rfc" / "docs").glob("*.pdf"))):
                book.insert_pdf(pymupdf.open(part), to_page=pages - len(book) - 1, links=False)
                if len(book) == pages:
                    break
            book.save(path)
            costs[pages] = cost_of("convert", path, "--no-cache", "--ocr", "never")
    growth = round(costs[5000].seconds / costs[500].seconds, 1)
    return {pages: asdict(cost) for pages, cost in costs.items()} | {"growth": growth}
