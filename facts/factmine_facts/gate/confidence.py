"""Derive a fact's confidence from how its words were read and chosen."""

import re
from collections.abc import Callable, Sequence

from factmine_extract.proposal import Basis
from factmine_extract.text.units import CURRENCY_SIGNS
from factmine_facts.gate.fingerprint import plain_style
from factmine_facts.outcomes import Confidence
from factmine_ingest.document import Document, Span
from factmine_ingest.locators import PageBox

SecondReader = Callable[[PageBox], str | None]
"""A function that reads a line with another OCR engine, or returns None if none can."""
Rating = tuple[Confidence, str]

# OCR reads 5 as S and 10 as lO, so a line with no digit may still hold a number.
_MAY_HOLD_NUMBER = re.compile(r"\d|\b[OoIlSB|§]{1,3}\b(?<!\bo)(?<!\bSo)")
_FIGURES = re.compile(rf"[{CURRENCY_SIGNS}<>≤≥±%]|(?<![\w)])-(?=\d)|\d(?:[\d.,]*\d)?")
_UNDECODED = re.compile(r"[\ufffd\ue000-\uf8ff]")
_UNMEASURED: Rating = Confidence.UNCERTAIN, "it was chosen in a way whose precision is not known"
_CERTAIN = frozenset((Basis.MODAL, Basis.RECORD, Basis.ITEM, Basis.LABEL, Basis.VERBATIM))
_GUESSES: dict[Basis, Rating] = {
    Basis.WORDING: (Confidence.SUPPORTED, "its wording may describe rather than require"),
    Basis.NEAR_LABEL: (Confidence.SUPPORTED, "its label is worded a little differently"),
    Basis.OTHER_LABEL: (Confidence.SUPPORTED, "its label is the closest to the field's name"),
    Basis.NARROWER_LABEL: (Confidence.UNCERTAIN, "its label says more than the field's name"),
    Basis.DISTANT_LABEL: (Confidence.UNCERTAIN, "its label is only somewhat like the field's name"),
    Basis.NO_CONDITION: (Confidence.UNCERTAIN, "its row does not state the condition asked for"),
    Basis.PART: (Confidence.SUPPORTED, "picked out of the text by its label"),
    Basis.CLOSEST: (Confidence.SUPPORTED, "other pages have its label, but fit the question less"),
    Basis.SENTENCE: (Confidence.SUPPORTED, "follows the field's name in a sentence"),
    Basis.DEFINITION: (Confidence.SUPPORTED, "picked out of the document's definition of it"),
    Basis.ROLE: (Confidence.SUPPORTED, "the party that the document gives this role"),
    Basis.CLAUSE: (Confidence.SUPPORTED, "picked out of the clause that settles it"),
    Basis.PLACE: (Confidence.SUPPORTED, "has no label, but stands where a document gives it"),
    Basis.LETTERHEAD: (Confidence.UNCERTAIN, "the organisation that heads the page; no label"),
    Basis.READER: (Confidence.SUPPORTED, "picked out of a sentence by the reader model"),
    Basis.WEAK_READER: (Confidence.UNCERTAIN, "the reader model's answer, by a small margin"),
    Basis.PARAMETER: (Confidence.SUPPORTED, "the figure that the source gives under this label"),
    Basis.ENTAILED: (Confidence.SUPPORTED, "in other words, by the entailment model's judgement"),
    Basis.UNJUDGED: (Confidence.UNCERTAIN, "the source's words in part; no model has judged it"),
    Basis.NAMED_IN_CODE: (
        Confidence.UNCERTAIN,
        "code is named for it; what that code does is not checked",
    ),
    Basis.DECLARED: (Confidence.SUPPORTED, "the offer's own word, under the requirement's id"),
    Basis.RANKED: (Confidence.UNCERTAIN, "its passage was found by likeness"),
    Basis.SAVED: (Confidence.SUPPORTED, "the source's text, chosen in an earlier run"),
    Basis.UNREPEATED: (
        Confidence.UNCERTAIN,
        "its evidence stands, but what was made of it could not be repeated",
    ),
    Basis.PATTERN: (Confidence.SUPPORTED, "counted in code, from rows that fit a rule"),
    Basis.MODEL: (Confidence.SUPPORTED, "the source's text, chosen by the language model"),
    Basis.REVIEWER: (Confidence.SUPPORTED, "the source's text, as a reviewer listed it"),
    Basis.UNCONFIRMED: (Confidence.UNCERTAIN, "the language model's pick, which nothing confirms"),
}


def rate(
    spans: Sequence[Span], basis: Basis, document: Document, read_again: SecondReader
) -> list[Rating]:
    """Return every ground for doubt. With none, a fact is verified."""
    ratings = [] if basis in _CERTAIN else [_GUESSES.get(basis, _UNMEASURED)]
    ratings += [
        (Confidence.UNCERTAIN if caveat.is_grave else Confidence.SUPPORTED, caveat.why)
        for span in spans
        for caveat in document.caveats_on(span)
    ]
    text = "".join([document[span] for span in spans])
    if document.is_encoding_guessed and not text.isascii():
        ratings.append((Confidence.UNCERTAIN, "its file's code page is a guess; save it as UTF-8"))
    if _UNDECODED.search(text):
        ratings.append((Confidence.UNCERTAIN, "some of its characters could not be decoded"))
    scanned = {
        place: document[line]
        for span in spans
        for line, place in document.located(span)
        if isinstance(place, PageBox) and place.ocr_angle is not None
    }
    confirmed = False
    for place, first in scanned.items():
        if _MAY_HOLD_NUMBER.search(first) and (second := read_again(place)) is not None:
            if _figures(first) != _figures(second):
                why = f"two OCR engines differ on a number; the second read: {second}"
                return [*ratings, (Confidence.UNCERTAIN, why)]
            confirmed = True
    if confirmed:
        ratings.append((Confidence.SUPPORTED, "read by OCR; a second engine read the same numbers"))
    elif scanned:
        ratings.append((Confidence.SUPPORTED, "read by OCR"))
    return ratings


def weakest(ratings: Sequence[Rating]) -> Rating:
    if not ratings:
        return Confidence.VERIFIED, "the source's own digital text"
    ordered = sorted(ratings, key=lambda rating: -rating[0].doubt)
    return ordered[0][0], "; ".join({part: None for _, why in ordered for part in why.split("; ")})


def _figures(line: str) -> str:
    return "".join(_FIGURES.findall(plain_style(line)))
