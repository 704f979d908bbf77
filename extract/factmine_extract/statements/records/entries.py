"""A document as a run of entries, in which a card's row and a line "Name: value" are alike."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from factmine_extract.statements.labels import Label, Style, leading_label
from factmine_extract.statements.records.record import IdPlace, PrintedRecord
from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import APART, IN_A_DRAWING, Block, Document, Kind, Span
from factmine_ingest.markers import ENUMERATOR, OBLIGATION

_LEAST_USES = 3
_BREAK, _EDGE = re.compile("\n+"), re.compile("[\n\t]+")
_ONE_WORD = re.compile(r"\S+ ")
_AFTER_SENTENCE = re.compile(r"(?:[.!?:;⌋)\]] |\n)(?=[\[(<{]?[a-z]{0,2}[A-Z][\w./-]*\d)")
_MOST_NAME_WORDS = 5
_NAMED = re.compile(
    rf"([^\W\d_a-z][\w/()'’#&.-]*(?: [\w/()'’#&.-]+){{,{_MOST_NAME_WORDS - 1}}}) ?:(?:\s+|$)"
)
_NOTE = re.compile(
    rf"((?:[A-Z]\w+ )?(?i:{WORDS.pattern('statements.asides')}))(?: \d+)?"
    r"(?:\s*[:.–—-]\s*|\s+(?=[A-Z\d“\"(])|$)"
)
_COUNTER = re.compile(rf"{ENUMERATOR}|[A-Za-z]|\d{{1,2}}")


@dataclass(frozen=True, slots=True)
class RecordEntry:
    block: Block
    span: Span
    name: str
    value: Span
    """The words that follow its name."""
    table: int | None = None
    """The offset at which its table begins."""
    is_aside: bool = False
    """A note, a rationale or an example."""


def entries_of(document: Document, ids: Collection[Label] = ()) -> list[RecordEntry]:
    """Cut a document into entries.

    A paragraph is cut before each field name that recurs, and before each further id like `ids`."""
    entries: list[RecordEntry] = []
    table, pending = None, sorted({*_field_starts(document), *_id_starts(document, ids)})[::-1]
    for block in document.blocks:
        if block.kind in (Kind.CONTENTS, Kind.NOTE, *APART) or block.span.start == block.span.end:
            continue
        if is_in_a_drawing(block, document):
            continue
        if block.cells:
            table = block.span.start if block.kind is Kind.FIRST_ROW else table
            entries += _of_row(document, block, table)
            continue
        starts = [block.span.start]
        while pending and pending[-1] < block.span.end:
            if (cut := pending.pop()) > starts[-1] + 1:
                starts.append(cut)
        entries += _of_block(document, block, starts)
    return entries


def is_in_a_drawing(block: Block, document: Document) -> bool:
    return any(IN_A_DRAWING in caveat.why for caveat in document.caveats_on(block.span))


def _of_block(document: Document, block: Block, starts: list[int]) -> list[RecordEntry]:
    if block.kind is Kind.HEADING and starts[1:] and _NAMED.match(document[block.span]):
        block = replace(block, kind=Kind.PARAGRAPH)  # A line of fields in bold type.
    return _cut_at(document, block, starts, block.span.end)


def _cut_at(document: Document, block: Block, starts: list[int], end: int) -> list[RecordEntry]:
    ends = [*(start - 1 for start in starts[1:]), end]
    return [_of_text(document, block, Span(*part)) for part in zip(starts, ends, strict=False)]


def lines_of(document: Document, block: Block, span: Span) -> list[RecordEntry]:
    """Return the named fields within a cell. Each starts a line other than the first."""
    breaks = [found.end() for found in _BREAK.finditer(document.text, span.start, span.end)]
    starts = [at for at in breaks if _opens_a_field(document.text, at, span.end)]
    return _cut_at(document, block, starts, span.end)


def _opens_a_field(text: str, start: int, end: int) -> bool:
    aside = _NOTE.match(text, start, end)
    return bool(_NAMED.match(text, start, end) or (aside and aside[0].endswith("\n")))


def card_above(
    record: PrintedRecord, entries: Sequence[RecordEntry], starts: Container[int]
) -> Sequence[RecordEntry]:
    """Return the fields of a card that precede its id, unless the table holds several cards."""
    table, first = entries[record.position].table, record.position
    while table is not None and record.place is IdPlace.FIELD and first:
        if entries[first - 1].table != table or not entries[first - 1].name:
            break
        first -= 1
        if first in starts:
            return []
    return entries[first : record.position]


def _field_starts(document: Document) -> Iterator[int]:
    """Find where recurring field names open a line, since layout joins lines that are close."""
    text = document.text
    lines = {anchor.start for anchor in document.anchors} | {m.end() for m in _EDGE.finditer(text)}
    named = [found for at in lines if (found := _NAMED.match(text, at)) and text[at - 1].isspace()]
    uses = Counter(found[1] for found in named)
    names = {name for name, count in uses.items() if count >= _LEAST_USES and not _is_lead_in(name)}
    for field in (found for found in named if found[1] in names):
        yield field.start()
        yield from _fields_in_line(text, field.end(), names)


def _fields_in_line(text: str, value: int, names: Container[str]) -> Iterator[int]:
    """Find the fields that follow a value of one word, as in "Number: 13 Type: 9"."""
    while (word := _ONE_WORD.match(text, value)) and (field := _NAMED.match(text, word.end())):
        if field[1] not in names:
            return
        yield field.start()
        value = field.end()


def _id_starts(document: Document, ids: Collection[Label]) -> Iterator[int]:
    families = {label.family for label in ids if label.style is Style.TAG}
    for found in _AFTER_SENTENCE.finditer(document.text) if families else ():
        printed = leading_label(document.text, found.end())
        if printed and printed.label.family in families and printed.label not in ids:
            yield found.end()


def _of_text(document: Document, block: Block, span: Span, table: int | None = None) -> RecordEntry:
    text = document[span]
    aside = _NOTE.match(text)
    # "Note that ..." and "Example Servers" open with the word, but not as a name.
    if aside and aside[0][-1] == " " and aside[0].strip()[-1].isalpha() and not aside[1].isupper():
        aside = None
    match = aside or _NAMED.match(text)
    if match is None or (aside is None and _is_lead_in(match[1])):
        return RecordEntry(block, span, "", span, table)
    value = Span(span.start + match.end(), span.end)
    return RecordEntry(block, span, match[1], value, table, aside is not None)


def _is_lead_in(name: str) -> bool:
    first = name.partition(" ")[0].lower()
    return first in WORDS.words("text.stop_words") or OBLIGATION.search(name) is not None


def _of_row(document: Document, row: Block, table: int | None) -> Iterator[RecordEntry]:
    cells = [cell for cell in row.cells if cell.end > cell.start]
    if len(cells) > 2 and document[cells[0]].isdecimal():
        del cells[0]
    singly = [_of_text(document, row, cell, table) for cell in cells]
    if len(cells) < 2 or (all(e.name for e in singly) and document[singly[0].value]):
        yield from singly
        return
    is_paired = len(cells) % 2 == 0 and all(
        document[cell].endswith(":")
        or WORDS.regex("statements.field_names").fullmatch(document[cell])
        for cell in cells[2::2]
    )
    for group in zip(cells[::2], cells[1::2], strict=True) if is_paired else [cells]:
        name, span = one_line(document[group[0]]).rstrip(" :"), Span(group[0].start, group[-1].end)
        if _COUNTER.fullmatch(name):
            yield RecordEntry(row, span, "", span, table)
        else:
            is_aside = _NOTE.fullmatch(name) is not None
            yield RecordEntry(row, span, name, Span(group[1].start, span.end), table, is_aside)
