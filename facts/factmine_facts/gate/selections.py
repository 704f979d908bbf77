"""Hold what a reviewer added or corrected to the source. Its words are copied from there."""

import re
from dataclasses import dataclass, replace

from rapidfuzz.distance import Postfix, Prefix

from factmine_extract.proposal import Basis, StatementProposal
from factmine_extract.statements.sections import Outline, Section
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import one_line
from factmine_extract.text.languages import Modality
from factmine_facts.evidence import Converted
from factmine_facts.gate.backing import Backing, Refusal
from factmine_facts.gate.recut import SameFile
from factmine_facts.gate.statements import hold_statement
from factmine_facts.outcomes import Confidence, Fact, Reason
from factmine_ingest.document import Span

REVIEWER_MARKS = {"add": "added_by", "correct": "corrected_by"}
"""The keys of `details` that name the reviewer."""
_OTHER_COMPANY = Confidence.UNCERTAIN, "the words beside it have changed since it was selected"
_JOINED = re.compile(r"(?<=\w)\w|(?<=\d)[.,]\d|(?<=\d[.,])\d")


@dataclass(frozen=True, slots=True)
class SelectedWords:
    quote: str
    before: str
    after: str
    start: int
    """The approximate offset, since a browser counts characters differently."""


@dataclass(frozen=True, slots=True)
class ReviewerProposal:
    words: SelectedWords | Fact
    """The selected words, or a fact if its bounds are to stay."""
    label: str | None
    modality: Modality | None
    question: str
    """The placeholder's question, if the words are not there."""


def hold_amendment(
    proposal: ReviewerProposal, converted: Converted, reading: Reading, outline: Outline
) -> Backing | Refusal:
    words, doubts = proposal.words, []
    if isinstance(words, Fact):
        statement = _statement_of(words, converted, reading)
    elif span := find_selection(words, reading.document.text):
        statement = _statement_at(span, reading, outline)
        doubts = [] if _is_in_company(words, reading.document.text, span) else [_OTHER_COMPANY]
    else:
        statement = None
    if statement is None:
        if reading.document.gaps:
            return Refusal(proposal.question, Reason.UNREADABLE, "its file could not all be read")
        return Refusal(proposal.question, Reason.UNSUPPORTED, "the source no longer says it")
    held = hold_statement(StatementProposal(statement, Basis.REVIEWER, True), reading)
    fields = {**held.fields, "modality": proposal.modality or held.fields["modality"]}
    return replace(held, label=proposal.label, doubts=doubts, fields=fields)


def find_selection(selection: SelectedWords, text: str) -> Span | None:
    """Find the selection, preferring the place with the same words beside it.

    Only its spacing may differ.
    """
    pattern = r"\s+".join(map(re.escape, selection.quote.split()))
    spans = [Span(*found.span()) for found in re.finditer(pattern, text)] if pattern else []
    # "4 bar" must not be found in "14 bar".
    whole = (
        span
        for span in spans
        if _is_in_company(selection, text, span)
        or not (_JOINED.match(text, span.start) or _JOINED.match(text, span.end))
    )
    return max(
        whole,
        key=lambda span: (_company(selection, text, span), -abs(span.start - selection.start)),
        default=None,
    )


def _company(selection: SelectedWords, text: str, span: Span) -> int:
    """Count the characters on either side that are as they were."""
    before = text[max(span.start - len(selection.before), 0) : span.start]
    after = text[span.end : span.end + len(selection.after)]
    return Postfix.similarity(before, selection.before) + Prefix.similarity(after, selection.after)


def _is_in_company(selection: SelectedWords, text: str, span: Span) -> bool:
    if not (selection.before or selection.after) and span.start == selection.start:
        return True  # It is an unlisted sentence, which is known by its place.
    # With nothing on a side, it stood at that end of the file.
    return (
        _company(selection, text, span) == len(selection.before + selection.after)
        and bool(selection.before or not span.start)
        and bool(selection.after or span.end == len(text))
    )


def _statement_at(span: Span, reading: Reading, outline: Outline) -> Statement:
    """Return the statement that stands at the span, with the bounds that were selected."""
    statement = next(iter(reading.in_wholes.touching(span)), None)
    if statement is None:
        block = outline.block_at(span)
        return Statement(span, block, Section(outline.headings_at(span), (block,)))
    above = statement.lead_ins[-1] if statement.lead_ins else statement.introduced_by
    introduction = above if above and not span.contains(above) else None
    return replace(statement, span=span, parts=(), lead_ins=(), introduced_by=introduction)


def _statement_of(fact: Fact, converted: Converted, reading: Reading) -> Statement | None:
    same = (
        statement
        for statement in reading.in_wholes.statements
        if one_line(fact.claim) == statement.wording(reading.document)
        and converted.path_of(statement.span) == fact.evidence_path
    )
    return next(same, None) or SameFile(reading).statement_of(fact)
