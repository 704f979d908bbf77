"""Derive a fact's confidence from how its words were read and chosen."""

import re
from collections.abc import Iterator, Mapping

from factmine_extract.proposal import Basis
from factmine_extract.statement import Statement
from factmine_facts.model import Confidence
from factmine_ingest.document import Document
from factmine_ingest.locators import PageBox

SecondReadings = Mapping[PageBox, str | None]
"""What another engine read on each line; None where no other could."""

# OCR reads 5 as S and 10 as lO, so a line with no digit may still hold a number.
_MAY_HOLD_NUMBER = re.compile(r"\d|\b[OoIlSB|§]{1,3}\b(?<!\bo)(?<!\bSo)")
_FIGURES = re.compile(r"[$€£<>≤≥±%]|(?<![\w)])-(?=\d)|\d(?:[\d.,]*\d)?")
_UNDECODED = re.compile(r"[\ufffd\ue000-\uf8ff]")
_CHOSEN = {
    Basis.WORDING: "the source's own text, but its wording may describe rather than require",
    Basis.MODEL: "the source's own text; taken for a requirement by the model",
}


def lines_to_read_again(statement: Statement, document: Document) -> Iterator[tuple[PageBox, str]]:
    """The statement's OCR lines that may hold a number, each with its first reading."""
    for span in (*statement.lead_ins, statement.span):
        for line, place in document.located(span):
            is_ocr = isinstance(place, PageBox) and place.ocr_angle is not None
            if is_ocr and _MAY_HOLD_NUMBER.search(document[line]):
                assert isinstance(place, PageBox)
                yield place, document[line]


def rate(
    statement: Statement, basis: Basis, document: Document, second: SecondReadings
) -> tuple[Confidence, str]:
    if _UNDECODED.search(statement.wording(document)):
        return Confidence.UNCERTAIN, "some of its characters could not be decoded"
    confirmed = False
    for place, first in lines_to_read_again(statement, document):
        other = second.get(place)
        if other is not None and _figures(first) != _figures(other):
            return (
                Confidence.UNCERTAIN,
                f"two OCR engines differ on a number; the second read: {other}",
            )
        confirmed = other is not None
    if any(map(document.is_ocr, (*statement.lead_ins, statement.span))):
        return (
            Confidence.SUPPORTED,
            "read by OCR" + "; a second engine read the same numbers" * confirmed,
        )
    if basis in _CHOSEN:
        return Confidence.SUPPORTED, _CHOSEN[basis]
    return Confidence.VERIFIED, "the source's own digital text"


def _figures(line: str) -> str:
    return "".join(_FIGURES.findall(re.sub(r"[−–]", "-", line)))
