"""Running headers and footers, each once and without its page number."""

import re
from collections.abc import Iterable, Iterator

from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.dates import date_pattern
from factmine_extract.text.languages import WORDS
from factmine_facts.gate.fingerprint import fingerprint
from factmine_ingest.document import Document, Kind

_NUMBER = rf"(?:\d{{1,4}}|[ivxl]{{1,6}})(?: ?(?:/|{WORDS.pattern('comparing.page_joiner')}) ?\d+)?"
_PAGE_NUMBER = re.compile(
    rf"\b{WORDS.pattern('comparing.page_mark')} ?\|? ?{_NUMBER}\b"
    rf"|^[-–| ]*{_NUMBER}(?![^ |])[-–| ]*|[-–| ]*(?<![^ |]){_NUMBER}[-–| ]*$",
    re.IGNORECASE,
)


def without_page_number(text: str) -> str:
    return one_line(_PAGE_NUMBER.sub(" ", one_line(text)))


def each_margin_once(statements: Iterable[Statement], document: Document) -> Iterator[Statement]:
    """Drop the repeats of each header and footer, and keep all other statements."""
    seen = {""}
    for statement in statements:
        if statement.block.kind is Kind.MARGIN:
            key = fingerprint(without_page_number(document[statement.span])).casefold()
            if key in seen or not any(map(str.isalpha, key)):
                continue
            seen.add(key)
        yield statement


def without_edition(text: str) -> str:
    """Return the fingerprint of a text without any date, year or revision."""
    marks = rf"{date_pattern().pattern}|{WORDS.pattern('comparing.edition_marks')}|\b[12][09]\d\d\b"
    return fingerprint(re.sub(marks, "", text, flags=re.IGNORECASE))
