"""Hold someone's own claim to the place that they cite for it."""

from dataclasses import dataclass

from factmine.jobs.check import check_claims
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_each, examine_lines
from factmine.runtime.run import Run
from factmine_extract.claims.draft import Claim
from factmine_facts.gate.claims import ClaimProposal
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason
from factmine_ingest.formats import is_bulk
from factmine_ingest.locators import Citation, parse_evidence_path

_MOST_LINES = 1000


def propose(run: Run, claim: Claim, citation: Citation) -> Fact | Placeholder:
    """Check a claim at its citation. `run` has only the cited file.

    All of a document is examined, as another part of it may dispute the claim.
    """
    (source,) = run.sources
    at_place = _AtPlace(claim, citation)
    if is_bulk(source.path):
        numbers = filter(None, citation.numbers[:_MOST_LINES])
        found = next(examine_lines(run, source, at_place, numbers), Findings())
        return _best(found) or _unsupported(claim, citation, "nothing there has its words")
    (outcome,) = check_claims(run, (claim,))
    if isinstance(outcome, Placeholder) or _lies_at(outcome, citation):
        return outcome
    # The file may say it more than once.
    (found,) = examine_each(run, {source: at_place})
    if isinstance(here := _best(found), Fact):
        return here
    why = f"it is backed at {outcome.evidence_path}, and not at the place that is cited"
    return _unsupported(claim, citation, why)


@dataclass(frozen=True, slots=True)
class _AtPlace:
    claim: Claim
    citation: Citation

    def examine(self, file: Examination) -> Findings:
        passages, locate = file.gate.passages, file.document.locate
        return Findings.of(
            [
                file.gate.admit(ClaimProposal(self.claim, passage))
                for passage, _ in passages.closest(self.claim.sentence, len(passages.all))
                if any(map(self.citation.covers, locate(passage.span)))
            ]
        )


def _best(found: Findings) -> Fact | Placeholder | None:
    surest = min(found.facts, key=lambda fact: fact.confidence.doubt, default=None)
    return surest or next(iter(found.placeholders), None)


def _lies_at(fact: Fact, citation: Citation) -> bool:
    place = parse_evidence_path(fact.evidence_path)
    if place is None or place.cell or citation.cell:
        return place is not None and place.cell == citation.cell
    actual, cited = place.numbers, citation.numbers
    return (
        place.prefix == citation.prefix and actual.start < cited.stop and cited.start < actual.stop
    )


def _unsupported(claim: Claim, citation: Citation, why: str) -> Placeholder:
    return Placeholder(
        question=claim.text, reason=Reason.UNSUPPORTED, source=citation.source, why=why
    )
