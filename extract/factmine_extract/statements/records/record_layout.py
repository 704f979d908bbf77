"""What recurs in the records of one scheme: the names of fields, a closing mark, their titles."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from factmine_extract.statements.records.entries import RecordEntry
from factmine_extract.statements.records.record import PrintedRecord
from factmine_extract.statements.records.senses import Senses
from factmine_extract.text.sentences import split_sentences
from factmine_ingest.document import Kind, Span

_SOME, _MOST = 0.15, 0.6
"""Of the records, the shares that make a name a field, and anything else a habit."""
_LONGEST_BARE_NAME = 3
_LONGEST_RUN_IN = 7
"""Both in words."""
CLOSER = re.compile(
    r"\s*(?:[^\w\s.,;:!?()\[\]\"'“”‘’«»%°*/<>=+&#$€£…–—-]|\[[^\w\s.…]{1,3}\]|<=)\s*(?:\(([^()]*)\))?$"
)
"""A sign that is no punctuation, and the references that may follow it."""

Stretch = Sequence[RecordEntry]
"""What follows a record's id, up to the next record."""


@dataclass(frozen=True, slots=True)
class Habits:
    names: frozenset[str]
    """Of its fields, in lower case."""
    usual_names: frozenset[str]
    """Those that most records have, so that all before them belongs to the record."""
    has_closer: bool
    is_titled_above: bool
    is_titled_in_line: bool


def habits_of(
    records: Sequence[tuple[PrintedRecord, Stretch]], entries: Sequence[RecordEntry], senses: Senses
) -> Habits:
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
        own = [document[span] for span in record.text]
        closed += any(CLOSER.search(text[-200:]) for text in (*own, *texts))
        headed += record.position > 0 and entries[record.position - 1].block.kind is Kind.HEADING
        run_in += bool(record.text) and run_in_title(record.text[0], senses) is not None
    most = max(_MOST * len(records), 2)
    usual = {name for name, count in (names + bare).items() if count >= most}
    named = {name for name, count in names.items() if count >= max(_SOME * len(records), 2)}
    is_titled_above = headed >= _MOST * len(records)
    return Habits(
        frozenset(named | usual), frozenset(usual), closed >= most, is_titled_above, run_in >= most
    )


def run_in_title(text: Span, senses: Senses) -> tuple[Span, Span] | None:
    """A few words that oblige to nothing, and the sentences after them."""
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
