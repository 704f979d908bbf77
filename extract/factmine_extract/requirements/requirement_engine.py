"""Decide which statements are requirements."""

from collections.abc import Iterator

from factmine_extract.proposal import Basis, StatementProposal
from factmine_extract.requirements.exclusions import stands_apart, why_excluded
from factmine_extract.requirements.prose import ProseJudge
from factmine_extract.statements.answers import answers_in
from factmine_extract.statements.cues import normative_modals
from factmine_extract.statements.labels import Style
from factmine_extract.statements.records.record import IdPlace, RecordState
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Span
from factmine_ingest.markers import OBLIGATION

_OPENING = 400
"""The number of characters within which a document names its kind."""


def propose_requirements(reading: Reading) -> Iterator[StatementProposal]:
    """Propose those statements of `reading.in_wholes` that are requirements."""
    bases = _requirement_bases(reading)
    joined = {(lead_in, s.record) for s in bases for lead_in in s.lead_ins}
    leading = {lead_in for lead_in, _ in joined}
    for statement, basis in sorted(bases.items(), key=lambda pair: pair[0].span):
        # A lead-in is part of each of its items, so it is not also proposed alone.
        is_joined = (
            (statement.span, statement.record) in joined
            if statement.record
            else statement.span in leading
        )
        if not is_joined or (statement.record and statement.record.place is IdPlace.TRAILING):
            yield StatementProposal(statement, basis, is_requirement=True)


def _requirement_bases(reading: Reading) -> dict[Statement, Basis]:
    """Return each requirement, lead-ins included, with the reason why it is one."""
    wholes = reading.in_wholes
    judge = ProseJudge(wholes)
    worded = {s: judge.basis(s) for s in judge.candidates if not _has_tag(s)}
    answers = list(answers_in(wholes.document, reading.statements)) if _is_addendum(wholes) else []
    bases = dict.fromkeys(answers, Basis.WORDING)
    exchanges = (Span(answer.lead_ins[0].start, answer.span.end) for answer in answers)
    answering = {s for span in exchanges for s in wholes.touching(span)}
    for statement in (s for s in wholes.statements if s not in answering):
        basis = worded.get(statement)
        if basis and wholes.is_numbered(statement.span) and not _has_modal(statement, wholes):
            basis = None
        if basis := _basis(statement, basis, wholes):
            bases[statement] = basis
    return bases


def _is_addendum(reading: Reading) -> bool:
    """Whether it is an addendum, where an answer to a bidder changes what is required."""
    opening = reading.document.text[:_OPENING]
    return WORDS.phrases("requirements.addendum").search(opening) is not None


def _has_modal(statement: Statement, reading: Reading) -> bool:
    """Whether it has a keyword or a verb such as "shall". "May" and "is optional" do not count."""
    text = statement.wording(reading.document)
    return any(
        modal.capitals or OBLIGATION.match(text, modal.start)
        for modal in normative_modals(text, reading.language, reading.convention)
    )


def _has_tag(statement: Statement) -> bool:
    return statement.record is not None and statement.record.label.style is Style.TAG


def _basis(statement: Statement, by_wording: Basis | None, reading: Reading) -> Basis | None:
    """Return why it is a requirement. All that stands under a tag is one, even with no modal."""
    record, document = statement.record, reading.document
    if record and record.state is not RecordState.LISTED:
        return None
    if _has_tag(statement):
        return Basis.RECORD
    if WORDS.regex("statements.informative").search(statement.text(document)):
        return None
    # A number does not say that a paragraph is a requirement, as a tag does.
    if record is None or (reading.is_numbered(statement.span) and not record.is_declared):
        return by_wording
    is_whole = statement.span == Span(record.text[0].start, record.text[-1].end)
    is_keyed = reading.convention.capitals_only and not statement.block.cells
    counts = is_whole and not is_keyed and (record.is_statement or record.is_declared)
    if not counts or stands_apart(statement, document):
        return by_wording
    if record.obliges or record.is_declared or statement.block.cells:
        return Basis.RECORD
    is_excluded = why_excluded(statement, document, reading.preamble)
    return by_wording or (None if is_excluded else Basis.WORDING)
