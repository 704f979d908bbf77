"""Account for every id that a file prints, and for all else that might be a requirement."""

from collections.abc import Container, Sequence

from factmine_extract.requirements.unlisted import PassedOver, passed_over
from factmine_extract.statements.segmenting import Reading
from factmine_extract.statements.statement import Statement
from factmine_facts.gate.admit import Gate
from factmine_facts.gate.backing import Refusal
from factmine_facts.outcomes import Findings, Reason, Reconciliation, Unlisted


def reconciled(
    findings: Findings,
    statements: Sequence[Statement],
    gate: Gate,
    dropped: Sequence[PassedOver],
    *,
    is_whole: bool,
) -> Findings:
    """Add an account of the ids that the file prints.

    `statements` gave a fact, and those `dropped` would have. Each other id is withdrawn, or gets a
    placeholder.
    """
    document, reading = gate.converted.document, gate.reading
    if not is_whole:
        return _of_topic(findings, gate, dropped)
    census = reading.census
    printed = census.printed | census.unused
    listed = _listed_ids(statements, reading, printed)
    dropped_statements = [passage.statement for passage in dropped]
    known = listed | set(census.withdrawn) | {s.label.text for s in dropped_statements if s.label}
    not_found = {label: span for label, span in printed.items() if label not in known}
    others = passed_over(reading, [*statements, *dropped_statements])
    unlisted = sorted([*dropped, *others], key=lambda passage: passage.statement.span)
    if not (known or not_found or unlisted):
        return findings
    reason = Reason.NOT_EXAMINED if document.gaps or document.unselected else Reason.NOT_FOUND
    why = "its id is printed, but no text was found under it"
    missing = (
        gate.refuse(Refusal(f"What does {label} require?", reason, why, [(span, "context")]))
        for label, span in not_found.items()
    )
    return Findings(
        facts=findings.facts,
        placeholders=(*findings.placeholders, *missing),
        reconciliation=Reconciliation(
            source=gate.converted.source,
            patterns=census.patterns,
            listed=len(listed),
            withdrawn=tuple(label for label in census.withdrawn if label not in listed),
            not_found=tuple(not_found),
            skipped=None if reason is Reason.NOT_EXAMINED else census.skipped or None,
            unlisted=_cited(unlisted, gate),
            doubts=_doubts(reading),
        ),
    )


def _of_topic(findings: Findings, gate: Gate, dropped: Sequence[PassedOver]) -> Findings:
    """Report only what was dropped or is in doubt, since a topic's ids cannot be counted."""
    doubts = _doubts(gate.reading)
    if not (dropped or doubts):
        return findings
    account = Reconciliation(
        source=gate.converted.source,
        patterns=(),
        listed=0,
        unlisted=_cited(dropped, gate),
        doubts=doubts,
    )
    return findings.model_copy(update={"reconciliation": account})


def _doubts(reading: Reading) -> tuple[str, ...] | None:
    return tuple(doubt.why for doubt in reading.doubts) or None


def _listed_ids(
    statements: Sequence[Statement], reading: Reading, printed: Container[str]
) -> set[str]:
    """Return the statements' labels that are a record's id or among the printed ids."""
    labels = (s.record.label if s.record else s.label for s in statements if reading.label_of(s))
    records = {s.record.label for s in statements if s.record}
    return {label.text for label in labels if label and (label in records or label.text in printed)}


def _cited(passages: Sequence[PassedOver], gate: Gate) -> tuple[Unlisted, ...] | None:
    cited = []
    for passage in passages:
        (place,) = gate.evidence([(passage.statement.span, "statement")])
        cited.append(
            Unlisted(
                evidence_path=place.evidence_path,
                why=passage.why,
                quote=place.quote,
                start=passage.statement.span.start,
                label=gate.reading.label_of(passage.statement),
            )
        )
    return tuple(cited) or None
