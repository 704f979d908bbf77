"""The placeholder for a question that has no answer, with the closest passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import TYPE_CHECKING

from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each
from factmine.runtime.run import Run
from factmine.wording import counted
from factmine_extract.statements.planted import planted_blocks
from factmine_facts.coverage import OUTPUTS, Coverage, State
from factmine_facts.outcomes import Evidence, Placeholder, Reason
from factmine_ingest.formats import is_bulk

if TYPE_CHECKING:
    from factmine_extract.matching.mentions import Mention

ABSENCES = (Reason.UNREADABLE, Reason.NOT_EXAMINED, Reason.NOT_FOUND, Reason.NOT_STATED)
"""The reasons why an answer may be absent, the gravest first."""
MOST_CITED = 3


def absent(
    question: str,
    coverage: Coverage,
    *,
    evidence: Sequence[Evidence] = (),
    skipped: str | None = None,
    source: str | None = None,
    field: str | None = None,
    item: str | None = None,
    is_declined: bool = False,
) -> Placeholder:
    """Return the placeholder for a question that has no answer.

    `evidence` cites labels that stand blank or, as context, passages that speak of the matter.
    `skipped` names a step that might have found it, and was not taken. `is_declined` means that by
    those labels the document says it has none, whatever else it holds.
    """
    roles = {cited.role for cited in evidence}
    reason = coverage.why_absent(is_mentioned="context" in roles, is_cut_short=bool(skipped))
    if is_declined and coverage.complete:
        reason = Reason.NOT_STATED
    remarks = [skipped] if skipped else []
    if "label" in roles:
        remarks.append("its label is there, with no value")
    if "context" in roles:
        remarks.append("no answer could be picked from the closest passages")
    if reason is Reason.NOT_EXAMINED:
        remarks += _unread(coverage)
    return Placeholder(
        question=question,
        reason=reason,
        source=source,
        why="; ".join(remarks) or None,
        field=field,
        item=item,
        evidence=tuple(evidence),
    )


def cite_closest(file: Examination, mentions: Sequence["Mention"]) -> list[Evidence]:
    cite = file.gate.converted.cite
    return [cite(mention.span, mention.section, "context") for mention in mentions[:MOST_CITED]]


def closest_passages(run: Run, matter: str) -> list[Evidence]:
    """Search the documents that were examined, in whole or in part, for the closest passages."""
    examined = (
        source
        for source in run.sources
        if State.EXAMINED in run.account(source.name).units and not is_bulk(source.path)
    )
    found = examine_each(run, dict.fromkeys(examined, _Closest(matter)))
    best = nlargest(
        MOST_CITED, (pair for pairs in found for pair in pairs), key=lambda pair: pair[0]
    )
    return [cited for _, cited in best]


@dataclass(frozen=True, slots=True)
class _Closest:
    matter: str

    def examine(self, file: Examination) -> list[tuple[float, Evidence]]:
        file.entry.keep_only(set())  # Looking for words examines nothing.
        from factmine_extract.matching.mentions import Mentions

        mentions = Mentions(file.document, planted_blocks(file.document)).of_words([self.matter])
        cited = cite_closest(file, mentions)
        return [
            (mention.closeness, evidence)
            for mention, evidence in zip(mentions, cited, strict=False)
        ]


def _unread(coverage: Coverage) -> list[str]:
    remarks = []
    if filtered := sum(
        State.FILTERED_OUT in file.states and OUTPUTS not in file.left_out
        for file in coverage.files
    ):
        remarks.append(f"it may be in what was filtered out of {counted(filtered, 'file')}")
    if parts := coverage.unread_parts:
        listed = ", ".join(f"{what} ({count:,})" for what, count in sorted(parts.items()))
        remarks.append(f"it may be in what was left out: {listed}")
    return remarks
