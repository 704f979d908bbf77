"""What looks like a requirement and gave no fact, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from factmine_extract.requirements.exclusions import why_excluded
from factmine_extract.statements.cited import pieces_of
from factmine_extract.statements.cues import normative_modals
from factmine_extract.statements.labels import Style
from factmine_extract.statements.records.record import RecordIndex, RecordState
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.modality import find_modals
from factmine_ingest.document import APART, Kind
from factmine_ingest.locators import Unit

_NO_PARAGRAPHS = (Kind.HEADING, Kind.CODE, Kind.FIGURE, Kind.NOTE)
_BY_STATE = {
    RecordState.LISTED: "it is a note or a field of {}",
    RecordState.WITHDRAWN: "{} is marked as withdrawn",
    RecordState.INFORMATIVE: "{} is marked as informative",
    RecordState.MENTION: "it repeats or refers to {}",
    RecordState.QUOTED: "it is {} of another document, in a table that traces it",
    RecordState.EMPTY: "no text was found for {}",
}


@dataclass(frozen=True, slots=True)
class PassedOver:
    statement: Statement
    why: str
    is_settled: bool = True
    """The document itself shows that it is no requirement of its own."""


def passed_over(reading: Reading, listed: Sequence[Statement]) -> Iterator[PassedOver]:
    """Yield each numbered paragraph, and each sentence with a modal, that is not `listed`."""
    document, records = reading.document, RecordIndex(reading.records)
    is_cited = bytearray(len(document.text))
    for statement in listed:
        record = statement.record
        for span in *pieces_of(statement), *statement.lead_ins, *(record.repeats if record else ()):
            is_cited[span.start : span.end] = b"\1" * (span.end - span.start)
    # Comments and a speaker's notes are not for the reader of a result.
    private = (*APART, Kind.NOTE) if document.unit is Unit.SLIDE else APART
    for statement in (s for s in reading.statements if s.block.kind not in private):
        span, text = statement.span, one_line(document[statement.span])
        is_numbered = statement.label is not None and statement.block.kind not in _NO_PARAGRAPHS
        if is_cited.find(1, span.start, span.end) >= 0 or " " not in text:
            continue
        if statement.label and statement.label.style is not Style.TAG and statement.block.cells:
            is_numbered = False  # A numbered row is no paragraph.
        if is_numbered or find_modals(text, reading.language):
            why = _why_by_place(statement, reading, records)
            yield PassedOver(statement, why or _why_by_wording(statement, reading), bool(why))


def _why_by_place(statement: Statement, reading: Reading, records: RecordIndex) -> str | None:
    for record in records.within(statement.span):
        is_its_text = any(map(statement.span.overlaps, record.text))
        if record.state in _BY_STATE and not (is_its_text and record.state is RecordState.LISTED):
            return _BY_STATE[record.state].format(record.label.text)
    return why_excluded(statement, reading.document, reading.preamble)


def _why_by_wording(statement: Statement, reading: Reading) -> str:
    text = one_line(reading.document[statement.span])
    if not find_modals(text, reading.language):
        return "it has no modal verb, and gives no order"
    if not normative_modals(text, reading.language, reading.convention):
        is_keyed = reading.convention.uses_capitals
        return "its modal is not in capitals" if is_keyed else "its modal only describes"
    if reading.is_numbered(statement.span):
        return "it has no id, where the requirements around it have"
    return "it stands in a note, a heading or a part that explains"
