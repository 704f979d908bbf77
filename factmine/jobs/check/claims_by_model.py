"""Put a draft's claims to a language model, for one file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from factmine.runtime.examination import Examination
from factmine.runtime.second_looks import Pick, confirm
from factmine_extract.claims.draft import Claim
from factmine_extract.llm.judging import (
    CLAIMS_PER_CALL,
    ClaimReply,
    in_full,
    judging,
    listed_claims,
)
from factmine_extract.llm.narrowing import closest_chunks, size_of
from factmine_extract.llm.prompts import WHOLE_CHARACTERS, split_batches
from factmine_extract.llm.showing import Shown
from factmine_extract.statements.chunks import Chunk, split_chunks
from factmine_facts.coverage import PLANTED
from factmine_facts.gate.backing import Refusal
from factmine_facts.gate.opinions import OVERRULED, OpinionProposal, Stance
from factmine_facts.outcomes import Fact, Placeholder, Reason
from factmine_ingest.document import Span

_CANDIDATES = 3
_FIRST_CHARACTERS = 8000
"""How much of a long document is shown at first, for each claim."""
_WIDER_CHARACTERS = 8 * WHOLE_CHARACTERS
_STANCES = {
    "backed": Stance.BACKS,
    "contradicted": Stance.CONTRADICTS,
    "partly": Stance.BACKS_IN_PART,
}


@dataclass(frozen=True, slots=True)
class Opinion:
    """What the gate makes of one reply. Where the model found nothing, there is no evidence."""

    position: int
    outcome: Fact | Placeholder


@dataclass(slots=True)
class _OpenClaim:
    position: int
    claim: Claim
    candidates: list[Span]
    proposals: list[OpinionProposal] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    sought: str = ""
    """The words that the model asked to have searched for."""
    read: set[Span] = field(default_factory=set)
    """The chunks on which it gave a verdict."""

    @property
    def is_decided(self) -> bool:
        return any(proposal.stance is not Stance.BACKS_IN_PART for proposal in self.proposals)


@dataclass(frozen=True, slots=True)
class ByModel:
    claims: tuple[Claim, ...]
    positions: tuple[int, ...]
    names: frozenset[str]
    """Words of the claims that name the subject of some file."""

    def examine(self, file: Examination) -> tuple[Opinion, ...]:
        passages = file.gate.passages
        file.entry.leave_out(PLANTED, len(passages.planted))
        if not (chunks := split_chunks(file.document, without=passages.planted)):
            return ()
        questions = []
        for position in self.positions:
            claim = self.claims[position]
            closest = passages.closest(claim.sentence, _CANDIDATES, under=claim.wording.subject)
            questions.append(_OpenClaim(position, claim, [passage.span for passage, _ in closest]))
        opinions: list[Opinion] = []
        for start in range(0, len(questions), CLAIMS_PER_CALL):
            group = questions[start : start + CLAIMS_PER_CALL]
            _narrow_then_wide(file, group, chunks)
            opinions += _uncited_opinions(file, group, chunks)
        picks = [
            (
                question.position,
                replace(
                    proposal, other_names=self.names, row=file.figure_judge.judge(proposal.claim)
                ),
            )
            for question in questions
            for proposal in dict.fromkeys(question.proposals)
        ]
        return *_admitted(file, picks), *opinions


def _narrow_then_wide(file: Examination, questions: list[_OpenClaim], chunks: list[Chunk]) -> None:
    """Ask with the closest chunks, and then with more for the claims that stay undecided."""
    choose = partial(closest_chunks, document=file.document, language=file.reading.language)
    is_short = size_of(chunks) <= WHOLE_CHARACTERS
    most = WHOLE_CHARACTERS if is_short else _FIRST_CHARACTERS * len(questions)
    first = choose([in_full(q.claim) for q in questions], chunks, min(most, WHOLE_CHARACTERS))
    _ask(file, questions, [first], chunks)
    asked = {chunk.span for chunk in first}
    # A call that failed, or that is still waiting, is no ground for more.
    left = [q for q in questions if not q.is_decided and asked <= q.read]
    if left and (rest := [chunk for chunk in chunks if chunk.span not in asked]):
        wider = choose([f"{q.sought} {in_full(q.claim)}" for q in left], rest, _WIDER_CHARACTERS)
        # The first hop of an answer must be at hand wherever the second turns up.
        hops = [span for q in left for span in q.candidates[:1]]
        kept = [chunk for chunk in first if any(map(chunk.span.overlaps, hops))]
        _ask(file, left, [kept + batch for batch in split_batches(wider, WHOLE_CHARACTERS)], chunks)


def _uncited_opinions(
    file: Examination, questions: list[_OpenClaim], chunks: list[Chunk]
) -> Iterator[Opinion]:
    for question in questions:
        refusals = question.refusals or ([] if question.proposals else [_silence(question, chunks)])
        yield from (Opinion(question.position, file.gate.refuse(refusal)) for refusal in refusals)


def _ask(
    file: Examination, questions: list[_OpenClaim], batches: list[list[Chunk]], whole: list[Chunk]
) -> None:
    assert file.asker is not None
    claims = [(question.claim, tuple(question.candidates)) for question in questions]

    def beside(shown: Shown) -> dict[str, object]:
        return listed_claims(claims, len(shown.seen) == len(whole), shown)

    task = judging(len(questions))
    for reply, shown in file.asker.read(task, file.document, batches, file.entry, beside):
        by_number = {verdict.number: verdict for verdict in reply.verdicts}
        for number, question in enumerate(questions, 1):
            if number in by_number:
                _note(question, by_number[number], shown)


def _note(question: _OpenClaim, reply: ClaimReply, shown: Shown) -> None:
    claim = question.claim
    question.read.update(shown.seen)
    cited = tuple(shown.places[name] for name in reply.cites if name in shown.places)
    if reply.verdict in ("partly", "more_text"):
        question.sought = reply.note
        question.candidates[:0] = cited
    if reply.verdict not in _STANCES:
        return
    unseen = next((name for name in reply.cites if name not in shown.places), None)
    if unseen is not None or not cited:
        fault = "nothing" if unseen is None else f"“{unseen}”, which it was not shown"
        why = f"{OVERRULED}: it cites {fault}"
        question.refusals.append(Refusal(claim.text, Reason.UNSUPPORTED, why, item=claim.item))
    else:
        lack = reply.note if reply.verdict == "partly" else None
        stance = _STANCES[reply.verdict]
        question.proposals.append(OpinionProposal(claim, stance, cited, objection=lack))


def _silence(question: _OpenClaim, chunks: list[Chunk]) -> Refusal:
    share = size_of([chunk for chunk in chunks if chunk.span in question.read]) / size_of(chunks)
    reason, why = Reason.UNSUPPORTED, "the language model finds nothing that settles it"
    if not question.read:
        reason, why = Reason.NOT_EXAMINED, "the language model has given no verdict on it"
    elif share < 1:
        why += f" in the closest {max(int(100 * share), 1)}% of the file"
    return Refusal(question.claim.text, reason, why, item=question.claim.item)


def _admitted(file: Examination, picks: Sequence[tuple[int, OpinionProposal]]) -> Iterator[Opinion]:
    """Admit the picks, after a second look at those that the rules cannot decide."""
    held = {proposal: file.gate.opinion(proposal) for _, proposal in picks}
    doubtful = [proposal for proposal, opinion in held.items() if opinion.needs_second_look()]
    shown = [Pick(_statement(p), tuple(span for span, _ in held[p].cited)) for p in doubtful]
    looks = dict(zip(doubtful, confirm(file, shown), strict=True))
    for position, proposal in picks:
        look = looks.get(proposal)
        final = replace(proposal, basis=look.basis, objection=look.objection) if look else proposal
        yield Opinion(position, file.gate.admit(final))


def _statement(proposal: OpinionProposal) -> str:
    claim = in_full(proposal.claim)
    return claim if proposal.stance is Stance.BACKS else f"The evidence contradicts this: {claim}"
