"""What recurs in the records of one scheme: the names of fields, a closing mark, their titles."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile

from factmine_extract.statements.records.entries import RecordEntry, lines_of
from factmine_extract.statements.records.record import IdPlace, PrintedRecord
from factmine_extract.statements.records.senses import ASIDE_NAME, Senses
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Document, Kind, Span

_SOME, _MOST = 0.15, 0.6
"""The shares of records that make a name a field, and that make any trait usual."""
_LONGEST_BARE_NAME = 3
_LONGEST_RUN_IN = 7
"""Both lengths are in words."""
CLOSER = re.compile(
    r"\s*(?:[^\w\s.,;:!?()\[\]\"'“”‘’«»%°*/<>=+&#$€£…–—-]|\[[^\w\s.…]{1,3}\]|<=)\s*(?:\(([^()]*)\))?$"
)
"""A sign that is no punctuation, and the references that may follow it."""

Stretch = Sequence[RecordEntry]
"""What follows a record's id, up to the next record."""


@dataclass(frozen=True, slots=True)
class RecordLayout:
    names: frozenset[str]
    """The names of its fields, in lower case."""
    usual_names: frozenset[str]
    """The names that most records have, so that all before them belongs to the record."""
    has_closer: bool
    has_notes_in_cells: bool
    is_titled_after_id: bool
    is_titled_above: bool
    is_titled_in_line: bool
    runs_to_next_id: bool = False
    """A record runs to the next id or heading. Only an example can show this."""


def layout_of(
    records: Sequence[tuple[PrintedRecord, Stretch]], entries: Sequence[RecordEntry], senses: Senses
) -> RecordLayout:
    document = senses.document
    names: Counter[str] = Counter()
    bare: Counter[str] = Counter()
    closed = headed = run_in = 0
    for record, stretch in records:
        names.update({entry.name.lower() for entry in stretch if entry.name})
        texts = [document[entry.span] for entry in stretch]
        bare.update(
            {t.lower() for t in texts if t.count(" ") < _LONGEST_BARE_NAME and t[-1].isalpha()}
        )
        pieces = [document[span] for span in record.text]
        closed += any(CLOSER.search(text[-200:]) for text in (*pieces, *texts))
        headed += record.position > 0 and entries[record.position - 1].block.kind is Kind.HEADING
        run_in += bool(record.text) and run_in_title(record.text[0], senses) is not None
    noted = sum(bool(notes_in_cell(record, entries, document)) for record, _ in records)
    most = max(_MOST * len(records), 2)
    usual = {name for name, count in (names + bare).items() if count >= most}
    named = {name for name, count in names.items() if count >= max(_SOME * len(records), 2)}
    return RecordLayout(
        frozenset(named | usual),
        frozenset(usual),
        has_closer=closed >= most,
        has_notes_in_cells=noted >= most,
        is_titled_after_id=2 * sum(not record.text for record, _ in records) >= len(records),
        is_titled_above=headed >= _MOST * len(records),
        is_titled_in_line=run_in >= most,
    )


def notes_in_cell(
    record: PrintedRecord, entries: Sequence[RecordEntry], document: Document
) -> list[RecordEntry]:
    """Return the named lines of the text's cell, from the first that names a note."""
    if record.place is not IdPlace.COLUMN or len(record.text) != 1:
        return []
    lines = lines_of(document, entries[record.position].block, record.text[0])
    return list(dropwhile(lambda line: not ASIDE_NAME.search(line.name), lines))


def run_in_title(text: Span, senses: Senses) -> tuple[Span, Span] | None:
    """Split a text into a short title that lays down nothing and the duty after it."""
    document = senses.document
    colon = re.match(r"([^.:\n]+)(?::| [-–—])\s+(?=[A-Z])", document[text])
    sentences = split_sentences(document.text, text)
    if colon:
        title, start = Span(text.start, text.start + colon.end(1)), text.start + colon.end()
    elif len(sentences) > 1:
        title, start = sentences[0], sentences[1].start
    else:
        return None
    words = document[title]
    is_title = words.count(" ") < _LONGEST_RUN_IN and not senses.obliges(words)
    is_title = is_title and not senses.language.conditions.match(words)
    return (
        (title, Span(start, text.end))
        if is_title and senses.obliges(document.text[start : text.end])
        else None
    )
