"""A review of `assess`: the offer that each row is about, and what reviewers have set."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TypeVar

from factmine.exports.lines import Line, lines_of
from factmine.results import ResultRecord
from factmine.review.file_matching import by_source, sole_pairs
from factmine.review_records import CHOSEN, REJECTED, Row, as_text, verdict_in
from factmine.runtime.examination import Examination
from factmine.runtime.paths import is_present
from factmine.runtime.pipeline import examine_all
from factmine.runtime.run import Run
from factmine.settings import Settings
from factmine_extract.proposal import Basis, PassageProposal
from factmine_facts.assessment import Assessment, Verdict
from factmine_facts.gate.selections import SelectedWords, find_selection
from factmine_facts.outcomes import Evidence, Fact

R = TypeVar("R", bound=ResultRecord)
_LEAST_SHARED = 0.5
_BY_REVIEWER = "set by a reviewer; factmine had {}: "


def under_new_offers(rows: list[Row], lines: list[Line]) -> list[Row]:
    """Point each row at its offer's revision, which is known by its path, name or quotes."""
    olds = by_source(row for row in rows if row.sheet == "facts")
    news = by_source(line for line in lines if line.sheet == "facts")
    new_of = {source: source for source in olds if source in news}
    for same in (_by_name, _by_quotes):
        left = {source: group for source, group in olds.items() if source not in new_of}
        free = {source: group for source, group in news.items() if source not in new_of.values()}
        new_of |= same(left, free)
    return [
        row.model_copy(update={"source": new, "topic": " · ".join(filter(None, (new, row.title)))})
        if row.sheet == "facts" and (new := new_of.get(row.source))
        else row
        for row in rows
    ]


def _by_name(olds: dict[str, list[Row]], news: dict[str, list[Line]]) -> dict[str, str]:
    """Pair offers by file name, unless they share one: then their folders told them apart."""
    old, new = ([(PurePosixPath(source).name, source) for source in side] for side in (olds, news))
    return {a: b for a, b in sole_pairs(old, new) if _shared(olds[a], news[b]) > 0}


def _by_quotes(olds: dict[str, list[Row]], news: dict[str, list[Line]]) -> dict[str, str]:
    alike = [(a, b) for a in olds for b in news if _shared(olds[a], news[b]) >= _LEAST_SHARED]
    return {a: b for a, b in alike if sum(a == old or b == new for old, new in alike) == 1}


def _shared(rows: list[Row], lines: list[Line]) -> float:
    earlier, current = (
        {entry.context for entry in side if entry.context} for side in (rows, lines)
    )
    return len(earlier & current) / max(len(earlier), 1)


def with_verdicts(result: R) -> R:
    """Put the reviewers' verdicts in place of factmine's. A rejected verdict is left open."""
    lines = (line for line in lines_of(result) if isinstance(line.of, Assessment))
    assessments = []
    for line, assessment in zip(lines, map(as_found, result.assessments or ()), strict=True):
        said = (verdict_in(line.answers) or "").replace(REJECTED, Verdict.TO_CHECK)
        verdict = next((v for v in Verdict if v == said.replace(" ", "_")), assessment.verdict)
        why = _BY_REVIEWER.format(assessment.verdict) + assessment.why
        update = {"verdict": verdict, "overruled": assessment.verdict, "why": why}
        assessments.append(
            assessment if verdict is assessment.verdict else assessment.model_copy(update=update)
        )
    return result.model_copy(update={"assessments": tuple(assessments)})


def as_found(assessment: Assessment) -> Assessment:
    """Return the assessment with factmine's own verdict."""
    if (verdict := assessment.overruled) is None:
        return assessment
    why = assessment.why.removeprefix(_BY_REVIEWER.format(verdict))
    return assessment.model_copy(update={"verdict": verdict, "overruled": None, "why": why})


@dataclass(frozen=True, slots=True)
class _ChosenQuotes:
    quotes: tuple[str, ...]

    def examine(self, file: Examination) -> dict[str, Evidence]:
        spans = {
            quote: find_selection(SelectedWords(quote, "", "", 0), file.document.text)
            for quote in self.quotes
        }
        facts = {
            quote: file.gate.admit(PassageProposal((span,), Basis.REVIEWER))
            for quote, span in spans.items()
            if span
        }
        return {quote: fact.evidence[0] for quote, fact in facts.items() if isinstance(fact, Fact)}


def with_chosen_evidence(result: R, settings: Settings) -> R:
    """Put the evidence that a reviewer chose first, if the offer still says it."""
    lines = [line for line in lines_of(result) if isinstance(line.of, Assessment)]
    quotes: defaultdict[str, list[str]] = defaultdict(list)
    for line in (line for line in lines if CHOSEN in line.answers):
        quotes[line.source].append(as_text(line.answers[CHOSEN]))
    located: dict[tuple[str, str], Evidence] = {}
    for offer in (source for source in quotes if is_present(source, settings.root)):
        with Run([offer], settings) as run:
            for cited in examine_all(run, _ChosenQuotes(tuple(quotes[offer]))):
                located |= {(offer, quote): item for quote, item in cited.items()}
    assessments, notices = [], list(result.notices or ())
    for line, assessment in zip(lines, result.assessments or (), strict=True):
        quote = as_text(line.answers.get(CHOSEN, ""))
        chosen = located.get((assessment.offer, quote))
        evidence = (*filter(None, [chosen]), *assessment.evidence[bool(assessment.is_picked) :])
        assessments.append(
            assessment.model_copy(update={"evidence": evidence, "is_picked": bool(chosen) or None})
        )
        if quote and not chosen:
            name = assessment.label or "a requirement"
            notices.append(
                f"The evidence chosen for {name} is not in {assessment.offer}: “{quote}”"
            )
    update = {"assessments": tuple(assessments), "notices": tuple(dict.fromkeys(notices)) or None}
    return result.model_copy(update=update)
