"""Set claims against one file: by wording and parameters, or by meaning."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice

from factmine.jobs.check.verdicts import ClaimVerdict
from factmine.runtime.examination import Examination
from factmine_extract.claims.draft import Claim
from factmine_extract.claims.paraphrase import Paraphrases, Uses, agrees
from factmine_extract.claims.passages import SourcePassage
from factmine_extract.local.model_store import NONE, ModelUnavailableError
from factmine_extract.proposal import Basis
from factmine_extract.query.from_claim import figure_claim
from factmine_extract.values.products import name_words
from factmine_facts.coverage import PLANTED
from factmine_facts.gate.claims import ClaimAssessment, ClaimProposal, Standing, assess, may_oppose
from factmine_facts.gate.departures import Departure
from factmine_facts.gate.figure_verdicts import FigureProposal
from factmine_facts.outcomes import Placeholder, Reason

_COMPARED, _JUDGED = 12, 3
"""The most passages of one file that are compared with one claim, and judged by a model."""
_OF_FIGURES = (Departure.NUMBER, Departure.UNIT, Departure.BOUND)


@dataclass(frozen=True, slots=True)
class ByWording:
    claims: tuple[tuple[int, Claim], ...]
    """Each claim, with its position in the draft."""

    def examine(self, file: Examination) -> tuple[ClaimVerdict, ...]:
        file.entry.leave_out(PLANTED, len(file.gate.passages.planted))
        return tuple(
            v for position, claim in self.claims for v in _by_wording(file, position, claim)
        )


@dataclass(frozen=True, slots=True)
class UnsettledClaim:
    position: int
    claim: Claim
    uses: Uses
    is_contradicted: bool
    """The rules contradict it, so a model need only be asked whether anything backs it."""


@dataclass(frozen=True, slots=True)
class ByMeaning:
    claims: tuple[UnsettledClaim, ...]

    def examine(self, file: Examination) -> tuple[tuple[ClaimVerdict, ...], str | None]:
        """Return the verdicts, and why no model could judge, unless models are switched off."""
        file.entry.leave_out(PLANTED, len(file.gate.passages.planted))
        try:
            return tuple(v for claim in self.claims for v in _by_meaning(file, claim)), None
        except ModelUnavailableError as error:
            file.is_provisional = True
            return (), None if file.models.origin == NONE else str(error)


def _by_wording(file: Examination, position: int, claim: Claim) -> Iterator[ClaimVerdict]:
    passages = file.gate.passages
    closest = passages.closest(claim.sentence, _COMPARED, under=claim.wording.subject)
    assessed = {passage: assess(claim, passage, passages) for passage, _ in closest}
    chosen = dict.fromkeys(islice(assessed, 1))
    for standing in (Standing.SAME, Standing.OPPOSED, Standing.OPEN):
        if alike := [passage for passage, found in assessed.items() if found.standing is standing]:
            chosen[min(alike, key=lambda passage: assessed[passage].overlap.distance)] = None
    if all(found.standing is not Standing.SAME for found in assessed.values()):
        yield from _by_parameters(file, position, claim)
    is_open = any(found.standing is Standing.OPEN for found in assessed.values())
    for passage in chosen:
        verdict = _verdict(file, position, ClaimProposal(claim, passage), assessed[passage])
        yield replace(verdict, is_exhaustive=len(closest) < _COMPARED and not is_open)


def _by_meaning(file: Examination, unsettled: UnsettledClaim) -> Iterator[ClaimVerdict]:
    """Yield the model's verdicts. No model is loaded if the rules leave it no passage to decide."""
    position, claim, passages = unsettled.position, unsettled.claim, file.gate.passages
    assessed = cache(partial(assess, claim, passages=passages))

    def is_to_judge(passage: SourcePassage, is_closest: bool = True) -> bool:
        found = assessed(passage)
        if found.standing is Standing.BARRED:
            return is_closest and not unsettled.is_contradicted and may_oppose(found)
        return found.standing is Standing.OPEN

    paraphrases = Paraphrases(claim.sentence, unsettled.uses, passages, file.models)
    if not any(map(is_to_judge, paraphrases.closest)):
        return
    candidates = paraphrases.candidates(is_to_judge)[:_COMPARED]
    judged = (passage for passage in candidates if is_to_judge(passage, passage is candidates[0]))
    for passage in islice(judged, _JUDGED):
        opinion = agrees(passage, claim.sentence, file.reading.language, file.models)
        # A lesser passage is about something else, and the model calls that opposed.
        opinion = None if opinion is False and passage is not candidates[0] else opinion
        found = assessed(passage)
        yield _verdict(
            file, position, ClaimProposal(claim, passage, Basis.ENTAILED, opinion), found
        )
        if opinion and found.standing is Standing.OPEN and not found.limits:
            break
    first = paraphrases.closest[0]
    yield _verdict(file, position, ClaimProposal(claim, first, Basis.ENTAILED), assessed(first))


def _verdict(
    file: Examination, position: int, proposal: ClaimProposal, found: ClaimAssessment
) -> ClaimVerdict:
    is_twin = found.standing is Standing.OPPOSED and found.overlap.distance == 0
    outcome = file.gate.admit(proposal)
    departure = found.objection.departure if found.objection else None
    is_figure = found.standing is Standing.OPPOSED and departure in _OF_FIGURES
    verdict = ClaimVerdict(
        position, outcome, found.standing, found.overlap.share, is_twin, is_figure
    )
    return _with_names(replace(verdict, is_value=proposal.passage.is_value), file, proposal.claim)


def _by_parameters(file: Examination, position: int, claim: Claim) -> Iterator[ClaimVerdict]:
    if found := file.figure_judge.judge(claim):
        outcome = file.gate.admit(FigureProposal(claim, found))
        is_opposed = isinstance(outcome, Placeholder) and outcome.reason is Reason.CONTRADICTED
        standing = Standing.OPPOSED if is_opposed else Standing.OPEN
        verdict = ClaimVerdict(
            position, outcome, standing, found.share, is_opposed, is_parameter=True, is_value=True
        )
        yield _with_names(verdict, file, claim)


def _with_names(verdict: ClaimVerdict, file: Examination, claim: Claim) -> ClaimVerdict:
    if figure_claim(claim.sentence) is None:
        return verdict
    said = frozenset(name_words(" ".join((*claim.wording.subject, claim.sentence))))
    names = frozenset(file.figure_judge.names_in(claim))
    return replace(verdict, names=names, unknown=said - names - file.figure_judge.words)
