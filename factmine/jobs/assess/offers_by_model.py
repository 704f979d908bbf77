"""Put to a language model the requirements that code has not settled, for one file of an offer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from factmine.runtime.examination import Examination
from factmine.runtime.second_looks import Pick, confirm
from factmine_extract.llm.assessing import REQUIREMENTS_PER_CALL, OfferReply, assessing
from factmine_extract.llm.narrowing import size_of
from factmine_extract.llm.prompts import WHOLE_CHARACTERS
from factmine_extract.llm.showing import Shown, in_context
from factmine_extract.proposal import Basis
from factmine_extract.query.from_requirement import demands_of
from factmine_extract.statements.chunks import Chunk, split_chunks
from factmine_facts.assessment import Verdict
from factmine_facts.judge.offer_findings import STANDINGS, WHOLE, DemandState, OfferFinding, rule
from factmine_facts.judge.offer_rules import AskedRequirement, OfferRules
from factmine_ingest.document import Span

_CANDIDATES = 3
_PASSAGES_EACH = 24
"""The passages shown for each requirement, if the offer is too long to show whole."""
_WHOLE_OFFER = 2 * WHOLE_CHARACTERS


@dataclass(frozen=True, slots=True)
class _OfferOpinion:
    verdict: Verdict
    cited: tuple[Span, ...]
    note: str
    saw_all: bool


def judged_by_model(
    file: Examination,
    rules: OfferRules,
    asked: Sequence[AskedRequirement],
    by_code: Sequence[tuple[OfferFinding, ...]],
) -> dict[int, tuple[OfferFinding, ...]]:
    """Return new findings, by the position of each requirement on which the model ruled."""
    unsettled = [
        n for n, requirement in enumerate(asked) if not _is_settled(requirement, by_code[n])
    ]
    opinions = dict(_opinions(file, rules, asked, unsettled))
    met = [n for n, given in opinions.items() if given.verdict is Verdict.MET and given.cited]
    picks = [
        Pick(f"The offer meets all of this requirement: {asked[n].text}", opinions[n].cited)
        for n in met
    ]
    looks = dict(zip(met, confirm(file, picks), strict=True))
    judged = {}
    for position, opinion in opinions.items():
        if (look := looks.get(position)) and not look.holds:
            remark = (
                f"a second look objects: {look.objection}"
                if look.objection
                else "no second look confirms it"
            )
            opinion = replace(
                opinion, verdict=Verdict.TO_CHECK, note=f"{opinion.note}, but {remark}"
            )
        judged[position] = tuple(_findings(rules, asked[position], opinion, by_code[position]))
    return judged


def _is_settled(asked: AskedRequirement, found: Sequence[OfferFinding]) -> bool:
    """Return whether figures under their own labels decide it. A model reads prose better."""
    ruling = rule(found, len(demands_of(asked.text)), is_all_read=False)
    is_decided = ruling.verdict in (Verdict.MET, Verdict.NOT_MET)
    return is_decided and all(finding.is_firm for finding in ruling.grounds)


def _opinions(
    file: Examination, rules: OfferRules, asked: Sequence[AskedRequirement], unsettled: list[int]
) -> Iterator[tuple[int, _OfferOpinion]]:
    assert file.asker is not None
    whole = split_chunks(file.document, without=rules.offer.planted)
    is_whole = size_of(whole) <= _WHOLE_OFFER
    near = {n: _passages_for(rules, asked[n]) for n in unsettled}
    for group, chunks in _groups(file, near, whole if is_whole else None):
        listed = partial(_listed, [(asked[n], near[n]) for n in group], len(whole) * is_whole)
        task = assessing(len(group))
        replies = list(file.asker.read(task, file.document, [chunks], file.entry, listed))
        said: dict[int, list[_OfferOpinion]] = {}
        for reply, shown in replies:
            for verdict in (given for given in reply.verdicts if 0 < given.number <= len(group)):
                position = group[verdict.number - 1]
                opinion = _opinion(rules, asked[position], verdict, shown)
                said.setdefault(position, []).append(replace(opinion, saw_all=is_whole))
        # A batch that was too long comes back in halves.
        for position, halves in said.items():
            worst = max(halves, key=lambda half: STANDINGS[half.verdict])
            yield position, replace(worst, saw_all=is_whole and len(halves) >= len(replies))


def _passages_for(rules: OfferRules, asked: AskedRequirement) -> list[Span]:
    linked = [span for link in rules.links(asked) for span in link.spans]
    return [*linked, *(passage.span for passage in rules.offer.closest(asked.text, _PASSAGES_EACH))]


def _groups(
    file: Examination, near: dict[int, list[Span]], whole: list[Chunk] | None
) -> Iterator[tuple[list[int], list[Chunk]]]:
    """Yield as many requirements as fit a call, with the whole offer or their closest passages."""
    group: list[int] = []
    shown: dict[Chunk, None] = {}
    for position, spans in near.items():
        chunks = dict.fromkeys(whole or in_context(file.gate.outline, spans))
        is_full = not whole and size_of(shown | chunks) > WHOLE_CHARACTERS
        if group and (is_full or len(group) == REQUIREMENTS_PER_CALL):
            yield group, list(shown)
            group, shown = [], {}
        group.append(position)
        shown |= chunks
    if group and shown:
        yield group, list(shown)


def _listed(
    asked: list[tuple[AskedRequirement, list[Span]]], chunks: int, shown: Shown
) -> dict[str, object]:
    requirements = [
        {
            "number": number,
            "id": requirement.label,
            "requirement": requirement.text,
            "candidates": list(dict.fromkeys(filter(None, map(shown.id_of, near[:_CANDIDATES])))),
        }
        for number, (requirement, near) in enumerate(asked, 1)
    ]
    return {"offer_is_whole": len(shown.seen) == chunks, "requirements": requirements}


def _opinion(
    rules: OfferRules, asked: AskedRequirement, reply: OfferReply, shown: Shown
) -> _OfferOpinion:
    """A cell stands for its row, which has its label."""
    verdict, note = Verdict(reply.verdict), f"the language model: {reply.note.rstrip('.')}"
    if verdict is Verdict.NO_EVIDENCE:
        return _OfferOpinion(verdict, (), "", saw_all=False)
    spans = [shown.span_of(name) for name in reply.cites if name in shown.places]
    cited = tuple(dict.fromkeys(span for span in spans if rules.said(span, asked)))
    if len(spans) < len(reply.cites) or not cited:
        fault = (
            "what it was not shown"
            if len(spans) < len(reply.cites)
            else "no words of the offer's own"
        )
        verdict, note = Verdict.TO_CHECK, f"{note}, but it cites {fault}"
    return _OfferOpinion(verdict, cited, note, saw_all=False)


def _findings(
    rules: OfferRules,
    asked: AskedRequirement,
    opinion: _OfferOpinion,
    by_code: Sequence[OfferFinding],
) -> Iterator[OfferFinding]:
    """The model finds the figures, and code compares them."""
    firm = [finding for finding in by_code if finding.is_firm]
    yield from (finding for finding in firm if finding.standing is DemandState.SHORT)
    if opinion.verdict is Verdict.NO_EVIDENCE:
        is_silent = opinion.saw_all and not firm
        why = "" if is_silent else "the language model finds no answer in the closest passages"
        yield OfferFinding(WHOLE, DemandState.SILENT if is_silent else DemandState.OPEN, why)
        return
    if not opinion.cited:
        yield OfferFinding(WHOLE, DemandState.DOUBTED, opinion.note)
        return
    rows = list(dict.fromkeys(map(rules.offer.whole_row, opinion.cited)))
    yield rules.cited(WHOLE, STANDINGS[opinion.verdict], opinion.note, rows, Basis.MODEL)
    for position, demand in enumerate(demands_of(asked.text)):
        if demand.limit and opinion.verdict is Verdict.MET:
            for compared in rules.figures.in_answer(position, demand, asked.text, opinion.cited):
                if compared.standing in (DemandState.KEPT, DemandState.SHORT):
                    yield compared
