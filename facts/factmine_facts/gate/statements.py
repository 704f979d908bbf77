"""Hold a proposal to a whole statement. A fact's claim is always the source's wording."""

from dataclasses import replace

from factmine_extract.proposal import Basis, StatementProposal
from factmine_extract.requirements.bound_party import party_of
from factmine_extract.requirements.certainty import SURE, certainty
from factmine_extract.requirements.requirement_attributes import (
    governing_modal,
    modality_of,
    wording_flags,
)
from factmine_extract.statements.cited import pieces_of
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import one_line, unnumbered
from factmine_extract.text.languages import Language, language_of
from factmine_extract.text.negation import is_negated
from factmine_extract.text.quantities import Quantity
from factmine_facts.gate.backing import Backing, Cited
from factmine_facts.outcomes import Confidence, Fact, Placeholder, Reason, Role
from factmine_ingest.document import Document, Span

_RULED = (Basis.MODAL, Basis.RECORD, Basis.ITEM)
_UNSURE = Confidence.SUPPORTED, "it may not be a whole requirement"


def hold_statement(proposal: StatementProposal, reading: Reading) -> Backing:
    statement, document = proposal.statement, reading.document
    claim = statement.wording(document)
    language = language_of(claim, reading.language)
    title = statement.record.title if statement.record else None
    fields: dict[str, object] = {
        "headings": statement.section.headings or None,
        "quantities": _quantities(statement, reading, language),
        "column": one_line(statement.column) or None,
        "attributes": _attributes(statement, document),
        "title": unnumbered(one_line(document[title])).rstrip(".") if title else None,
    }
    if proposal.is_requirement:
        governing = governing_modal(statement, reading, language)
        fields["modality"] = modality_of(statement, reading, governing)
        fields["clause"] = reading.clauses.get(statement.block.span.start)
        fields["party"] = party_of(statement, reading, language, governing)
        fields["pictures"] = reading.illustrations.digest_for(statement.block, claim)
        fields["flags"] = wording_flags(claim, language)
    label, headings = reading.label_of(statement), statement.section.headings
    is_unsure = (
        proposal.basis in _RULED
        and proposal.is_requirement
        and certainty(statement, reading) < SURE
    )
    doubts = [_UNSURE] if is_unsure else []
    if proposal.is_requirement and proposal.basis not in (Basis.MODEL, Basis.REVIEWER):
        shape = statement.record.label.shape if statement.record else None
        doubts += (
            (Confidence.UNCERTAIN, f"its file may be misread: {doubt.why}")
            for doubt in reading.doubts
            if doubt.shape in (None, shape)
        )
    return Backing(
        claim, parts_of(statement), proposal.basis, headings, label, doubts, fields=fields
    )


def _attributes(statement: Statement, document: Document) -> dict[str, str] | None:
    """Return the row's other cells, except its title and condition, which are shown elsewhere."""
    shown = (statement.record.title, statement.record.condition) if statement.record else ()
    trimmed = replace(statement, row=tuple(pair for pair in statement.row if pair[1] not in shown))
    return dict(trimmed.beside(document)) if statement.row else None


def left_undecided(fact: Fact, language: Language) -> Placeholder | None:
    """Return a placeholder for what a requirement says that it leaves open."""
    found = language_of(fact.claim, language).undecided.search(fact.claim)
    if found is None:
        return None
    question = f"What is “{found[0]}” in {fact.label or 'this requirement'}: “{fact.claim}”?"
    return Placeholder(
        question=question, reason=Reason.TO_BE_DECIDED, source=fact.source, evidence=fact.evidence
    )


def parts_of(statement: Statement) -> Cited:
    cited: list[tuple[Span, Role]] = [(statement.span, "statement")]
    cited += [(span, "lead_in") for span in statement.lead_ins]
    if statement.introduced_by and not statement.lead_ins:
        cited.append((statement.introduced_by, "context"))
    if statement.header:
        cited.append((statement.header.span, "table_header"))
    if statement.caption:
        cited.append((statement.caption, "context"))
    if statement.record:
        cited += [(span, "statement") for span in statement.record.repeats]
    return cited


def _quantities(statement: Statement, reading: Reading, language: Language) -> tuple[Quantity, ...]:
    document, found = reading.document, []
    for span in (*statement.lead_ins, *pieces_of(statement)):
        for value in reading.quantities(language).find(span):
            if value.unit is None:
                continue
            text, bound = one_line(document[value.span]), value.bound
            # "No part shall exceed 5 kg" sets no lower bound.
            if bound and is_negated(
                claim := statement.wording(document), claim.find(text), language
            ):
                bound = None
            found.append(Quantity(text, float(value.value), value.unit, value.upper, bound))
    return tuple(found)
