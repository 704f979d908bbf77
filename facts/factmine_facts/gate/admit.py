"""The one way to a fact."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING

from factmine_extract.proposal import StatementProposal
from factmine_extract.statements.records.hints import NO_HINTS, Hints
from factmine_extract.statements.sections import Outline
from factmine_extract.statements.segmenting import Reading, read_statements
from factmine_extract.text.languages import language_of
from factmine_facts.evidence import Converted
from factmine_facts.gate.backing import Backing, Cited, Refusal
from factmine_facts.gate.confidence import Rating, SecondReader, rate, weakest
from factmine_facts.gate.fingerprint import fingerprint
from factmine_facts.gate.statements import hold_statement, left_undecided
from factmine_facts.merge import merge_repeats
from factmine_facts.outcomes import Evidence, Fact, Findings, Placeholder, Role
from factmine_ingest.document import Span

# Imported on first use: mining requirements would take a third longer to start.
if TYPE_CHECKING:
    from factmine_extract.claims.passages import SourcePassages
    from factmine_extract.values.typed_reading import ValueReader
    from factmine_facts.gate.opinions import HeldOpinion, OpinionProposal
    from factmine_facts.gate.proposal_kinds import OtherProposal

    Admissible = StatementProposal | OtherProposal


@dataclass(frozen=True)
class Gate:
    """The gate of one document. Engines point at its words, and the gate reads them again."""

    converted: Converted
    read_again: SecondReader = lambda line: None
    hints: Hints = NO_HINTS

    @cached_property
    def reading(self) -> Reading:
        return read_statements(self.converted.document, self.hints)

    @cached_property
    def passages(self) -> "SourcePassages":
        from factmine_extract.claims.passages import SourcePassages

        return SourcePassages(self.reading)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.converted.document)

    @cached_property
    def values(self) -> "ValueReader":
        from factmine_extract.values.typed_reading import ValueReader

        text = self.converted.document.text
        return ValueReader(text, language_of(text))

    def admit(self, proposal: "Admissible", doubts: Sequence[Rating] = ()) -> Fact | Placeholder:
        """Return a fact if the source backs the proposal, or else a placeholder that says why."""
        held = self._hold(proposal)
        if isinstance(held, Refusal):
            return self.refuse(held)
        spans = held.decisive or [s for s, role in held.cited if role in ("statement", "lead_in")]
        ratings = rate(spans, held.basis, self.converted.document, self.read_again)
        confidence, why = weakest([*held.doubts, *ratings, *doubts])
        evidence = self.evidence(held.cited, held.headings)
        return Fact(
            claim=held.claim,
            evidence_path=evidence[0].evidence_path,
            confidence=confidence,
            id=_id_of(held),
            source=self.converted.source,
            quote=evidence[0].quote,
            section=evidence[0].section,
            label=held.label,
            why=why,
            evidence=evidence,
            **held.fields,
        )

    def admit_statements(self, proposals: Iterable[StatementProposal]) -> Findings:
        """Admit the statements in the document's order."""
        in_order = sorted(proposals, key=lambda proposal: proposal.statement.span)
        return self.collect(list(map(self.admit, in_order)))

    def collect(self, outcomes: list[Fact | Placeholder]) -> Findings:
        """Merge repeated facts, and add a placeholder for what a statement leaves undecided."""
        found = Findings.of(outcomes)
        facts = merge_repeats(found.facts)
        undecided = filter(None, (left_undecided(fact, self.reading.language) for fact in facts))
        return Findings(facts=tuple(facts), placeholders=(*undecided, *found.placeholders))

    def opinion(self, proposal: "OpinionProposal") -> "HeldOpinion":
        from factmine_facts.gate.opinions import HeldOpinion

        return HeldOpinion(proposal, self.passages, self.converted.source)

    def refuse(self, refusal: Refusal) -> Placeholder:
        return Placeholder(
            question=refusal.question,
            reason=refusal.reason,
            source=self.converted.source,
            why=refusal.why,
            item=refusal.item,
            evidence=self.evidence(refusal.cited, refusal.headings),
        )

    def evidence(self, cited: Cited, headings: tuple[str, ...] = ()) -> tuple[Evidence, ...]:
        section = headings[-1] if headings else None
        return tuple([self._cite(span, section, role) for span, role in cited])

    @cached_property
    def _cite(self) -> Callable[[Span, str | None, Role], Evidence]:
        """Cache citations, since the cells of a table cite the same headers over and over."""
        return lru_cache(maxsize=256)(self.converted.cite)

    def _hold(self, proposal: "Admissible") -> Backing | Refusal:
        if isinstance(proposal, StatementProposal):
            return hold_statement(proposal, self.reading)
        return _rules_for_others()(proposal, self)


def doubted(fact: Fact, doubts: Sequence[Rating]) -> Fact:
    """Rate a fact as if it had been admitted with these doubts too, which concern its answer."""
    if not doubts:
        return fact
    earlier = [(fact.confidence, fact.why)] if fact.confidence.doubt else []
    confidence, why = weakest([*earlier, *doubts])
    return Fact(**{**dict(fact), "confidence": confidence, "why": why})


@cache
def _rules_for_others() -> Callable[["OtherProposal", Gate], Backing | Refusal]:
    from factmine_facts.gate.proposal_kinds import hold_other

    return hold_other


def _id_of(held: Backing) -> str:
    wording = fingerprint(held.claim).replace("'", "")
    place = "".join(filter(None, map(held.fields.get, ("field", "item", "condition"))))
    return sha256(f"{held.label}\0{wording}{place}".encode()).hexdigest()[:12]
