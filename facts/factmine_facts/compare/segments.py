"""A document as the segments that are compared: sentences, items, headings and table rows."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise

from factmine_extract.requirements.requirement_engine import propose_requirements
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import (
    NamedCells,
    Wording,
    column_names,
    one_line,
    unnumbered,
)
from factmine_facts.compare.margin_changes import each_margin_once, without_page_number
from factmine_facts.gate.fingerprint import fingerprint
from factmine_ingest.document import Block, Document, Kind, Span
from factmine_ingest.lexicon import english_words
from factmine_ingest.locators import PageBox

_WORD_END, _WORD_START = re.compile(r"[\w-]+\Z"), re.compile(r"[\w-]+")
_LONGEST_WORD = 40
_SHORT_CELL, _LONG_CELL = 25, 200
_LEAST_DIGITAL_WORDS = 500
_LEAST_KNOWN = 0.8


@dataclass(eq=False)
class Segment:
    text: str
    """The text to pair it by and to show. A row has bars between its cells."""
    wording: Wording
    label: str = ""
    kind: Kind = Kind.PARAGRAPH
    claim: str = ""
    """The text with its lead-ins, if it has any."""
    header: tuple[str, ...] = ()
    """The names of all the columns of its table."""
    is_requirement: bool = False
    is_ocr: bool = False
    is_garbled: bool = False
    """It stands in a picture in which OCR found mostly strange words."""
    units: tuple[int, ...] = ()
    """The pages or other units in which it begins and ends."""
    has_fields: bool = False
    """It is a record, whose attributes are named beside it and not in a header."""
    broken_words: tuple[str, ...] = ()
    """The words that run over the end of a line, without what may be the typesetter's hyphen."""
    row: NamedCells = ()
    """All the cells of its row, if its table has a header."""
    file: int = field(default=0, init=False)
    position: int = field(default=0, init=False)
    """Its position among all the segments of its set."""

    @cached_property
    def key(self) -> str:
        """The key to find its counterpart by. Only `differences` says whether that is the same."""
        return fingerprint(self.text).casefold()

    @cached_property
    def subject(self) -> tuple[str, ...]:
        return tuple(fingerprint(heading).casefold() for heading in self.wording.subject)

    @property
    def section(self) -> str:
        return self.subject[-1] if self.subject else ""


def in_one_set(files: list[tuple[Segment, ...]]) -> list[Segment]:
    """Number the segments of a set's files."""
    segments: list[Segment] = []
    for index, file_segments in enumerate(files):
        for segment in file_segments:
            segment.file, segment.position = index, len(segments)
            segments.append(segment)
    return segments


def compared_statements(reading: Reading) -> list[Statement]:
    """Return one statement for each segment of `segments_of`, in the same order."""
    document = reading.document
    listed = set(_rows_of_lists(document))
    statements = (
        statement
        for span, group in groupby(reading.in_parts.with_headers(), key=lambda s: s.block.span)
        for statement in _of_block(list(group), is_list=span in listed)
        if any(c.isalnum() or unicodedata.category(c) == "So" for c in document[statement.span])
        and statement.block.kind is not Kind.COMMENT
    )
    return list(each_margin_once(statements, document))


def segments_of(reading: Reading) -> tuple[Segment, ...]:
    document = reading.document
    spans = _required_spans(reading)
    has_ocr = document.has_ocr
    garbled = _garbled_pages(document) if has_ocr else set()
    segments = []
    for statement in compared_statements(reading):
        block = statement.block
        is_title = block.kind is Kind.HEADING and statement.span not in spans
        is_margin = block.kind is Kind.MARGIN
        text, wording = _compared_wording(statement, reading, is_title=is_title)
        places = document.locate(statement.span)
        is_ocr = has_ocr and document.is_ocr(statement.span)
        names = _column_headers(statement, document)
        segments.append(
            Segment(
                text,
                wording,
                statement.label.text if statement.label and not (is_title or is_margin) else "",
                block.kind,
                statement.wording(document) if statement.lead_ins else "",
                tuple(column_names(names, len(block.cells))),
                not spans.isdisjoint((statement.span, *block.cells)),
                is_ocr,
                is_ocr and places[0].number in garbled,
                (places[0].number, places[-1].number) if places else (),
                statement.record is not None and not names,
                _broken_words(document, statement.span) if places[1:] else (),
                _named_cells(document, block, names),
            )
        )
    return tuple(segments)


def _required_spans(reading: Reading) -> set[Span]:
    """Return the spans of the requirements, of their parts and of their lead-ins."""
    required = [proposal.statement for proposal in propose_requirements(reading)]
    parts = {part.span for s in required for part in reading.in_parts.touching(s.span)}
    return parts | {span for s in required for span in (s.span, *s.lead_ins)}


def _compared_wording(
    statement: Statement, reading: Reading, *, is_title: bool
) -> tuple[str, Wording]:
    """Return a statement's text on one line, and its wording with the context to compare."""
    document, block, wording = reading.document, statement.block, reading.in_context(statement)
    text = one_line(statement.text(document).replace("\t", " | "))
    if is_title:
        text = unnumbered(text)
        wording = Wording(text, subject=wording.subject)
    elif block.kind is Kind.MARGIN:
        text = without_page_number(text)
        wording = Wording(text)
    elif statement.span == block.span and len(block.cells) > 1:
        wording = replace(wording, text="" if wording.cells else wording.text)
    elif block.cells and (statement.header or not statement.record or statement.record.columns):
        wording = replace(wording, lead_in="")  # It is among the cells.
    elif statement.introduced_by:
        wording = replace(wording, lead_in=one_line(document[statement.introduced_by]))
    return text, wording


def _column_headers(statement: Statement, document: Document) -> Sequence[str]:
    names = [document[cell] for cell in statement.header.cells] if statement.header else []
    return names or (statement.record.columns if statement.record else [])


def _named_cells(document: Document, row: Block, names: Sequence[str]) -> NamedCells:
    cells = zip(column_names(names, len(row.cells)), row.cells, strict=True) if names else ()
    return tuple((name, one_line(document[cell])) for name, cell in cells if document[cell])


def _broken_words(document: Document, span: Span) -> tuple[str, ...]:
    text, found = document.text, []
    for line, _ in list(document.located(span))[1:]:
        head = _WORD_END.search(text, max(line.start - _LONGEST_WORD, 0), line.start)
        if head and (tail := _WORD_START.match(text, line.start)):
            found.append((head[0] + tail[0]).replace("-", "").casefold())
    return tuple(found)


def _garbled_pages(document: Document) -> set[int]:
    """Return the pages of a digital file with a picture in which OCR found mostly odd words."""
    digital: set[str] = set()
    pictured: defaultdict[int, list[str]] = defaultdict(list)
    for span, place in document.located(Span(0, len(document.text))):
        if isinstance(place, PageBox) and place.ocr_angle is not None:
            pictured[place.number] += document[span].lower().split()
        else:
            digital.update(document[span].lower().split())
    if len(digital) < _LEAST_DIGITAL_WORDS:
        return set()

    def is_known(word: str) -> bool:
        return word in digital or word[0].isdigit() or word.strip(".,:;()") in english_words()

    return {
        page
        for page, words in pictured.items()
        if sum(map(is_known, words)) < _LEAST_KNOWN * len(words)
    }


def _rows_of_lists(document: Document) -> Iterator[Span]:
    """Cells that run on in alphabetical order are a list: one more entry shifts every row."""
    for rows in (table.rows for table in document.tables):
        cells = [text.casefold() for row in rows for c in row.cells if (text := document[c])]
        is_worded = all(text[0].isalpha() and not re.search(r"\d\W|\d$", text) for text in cells)
        is_sorted = sum(a >= b for a, b in pairwise(cells)) <= 0.1 * len(cells)
        if len(cells) > 8 and len(rows[0].cells) > 2 and is_worded and is_sorted:
            yield from (row.span for row in rows)


def _of_block(statements: list[Statement], *, is_list: bool) -> list[Statement]:
    block = statements[0].block
    if is_list:
        return [replace(s, lead_ins=(), column="", row=()) for s in statements]
    if not block.cells:
        return statements
    if main := next((statement for statement in statements if statement.label), None):
        # A few words say little without the rest of their row.
        is_scrap = main.span.end - main.span.start < _SHORT_CELL and len(block.cells) > 3
        return [replace(main, span=block.span, lead_ins=(), column="") if is_scrap else main]
    if all(cell.end - cell.start < _LONG_CELL for cell in block.cells):
        return [replace(statements[0], span=block.span, lead_ins=(), column="")]
    # Each sentence of a long cell goes by itself, and only the first cell says what it is about.
    return [replace(s, row=s.row[:1]) for s in statements]
