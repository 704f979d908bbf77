"""Account for every id that a file prints, and for all else that might be a requirement."""

from collections.abc import Sequence

from factmine_extract.requirements.unlisted import PassedOver, passed_over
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
    """`statements` gave a fact, and those `dropped` would have. Each other id is withdrawn, or
    gets a placeholder."""
    document, reading = gate.converted.document, gate.reading
    doubts = tuple(doubt.why for doubt in reading.doubts) or None
    if not is_whole:  # Of a topic, nothing can be counted.
        unlisted_of_topic = tuple(_cited(own, gate) for own in dropped) or None
        told = Reconciliation(
            source=gate.converted.source,
            patterns=(),
            listed=0,
            unlisted=unlisted_of_topic,
            doubts=doubts,
        )
        return (
            findings.model_copy(update={"reconciliation": told}) if dropped or doubts else findings
        )
    census = reading.census
    labels = (s.record.label if s.record else s.label for s in statements if reading.label_of(s))
    printed = census.printed | census.unused
    records = {s.record.label for s in statements if s.record}
    listed = {own.text for own in labels if own and (own in records or own.text in printed)}
    known = listed | set(census.withdrawn)
    known |= {own.statement.label.text for own in dropped if own.statement.label}
    not_found = {label: span for label, span in printed.items() if label not in known}
    others = passed_over(reading, [*statements, *(own.statement for own in dropped)])
    unlisted = sorted([*dropped, *others], key=lambda own: own.statement.span)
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
            unlisted=tuple(_cited(own, gate) for own in unlisted) or None,
            doubts=doubts,
        ),
    )


def _cited(passage: PassedOver, gate: Gate) -> Unlisted:
    (place,) = gate.evidence([(passage.statement.span, "statement")])
    label = gate.reading.label_of(passage.statement)
    return Unlisted(
        evidence_path=place.evidence_path,
        why=passage.why,
        quote=place.quote,
        start=passage.statement.span.start,
        label=label,
    )
