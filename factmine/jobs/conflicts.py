"""Statements within one set that clash, and duplicates."""

from factmine.jobs.compare.set_passes import facts_of, open_sides
from factmine.jobs.result import Result, conclude
from factmine.runtime.pipeline import report_failure
from factmine.runtime.run import PathLike, Run
from factmine.settings import ModelSettings, Settings
from factmine_facts.compare.clashes import (
    Clash,
    duplicates,
    plain_clashes,
    possible_clashes,
    provisions,
)
from factmine_facts.compare.sides import Side
from factmine_facts.merge import as_one, noted
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason


def conflicts(
    *paths: PathLike, settings: Settings | None = None, model: ModelSettings | None = None
) -> Result:
    """Each conflict is a placeholder with both sides. Each statement made twice is a fact.

    A `model` judges only the pairs whose wording is alike but not the same.
    """
    with Run(paths, settings, model) as run:
        (side,) = open_sides(run)
        found = provisions(side)
        clashes, repeated = list(plain_clashes(found)), duplicates(found)
        if run.asker:
            clashes += _judged(run, side, list(possible_clashes(found, side.language)))
        groups = [*repeated, *([clash.first, clash.second] for clash in clashes)]
        facts = facts_of(run, side, [segment for group in groups for segment in group])
        outcomes: list[Fact | Placeholder] = [
            _placeholder(facts[clash.first], facts[clash.second], clash.why) for clash in clashes
        ]
        for segments in repeated:
            for file in dict.fromkeys(segment.file for segment in segments):
                merged = as_one([facts[segment] for segment in segments if segment.file == file])
                outcomes.append(noted(merged, details={"copies": len(segments)}))
        return conclude(run, "conflicts", [Findings.of(outcomes)])


def _placeholder(first: Fact, second: Fact, why: str) -> Placeholder:
    return Placeholder(
        question=f"Which holds: “{first.claim}” or “{second.claim}”?",
        reason=Reason.CONFLICT,
        source=first.source,
        why=why,
        evidence=first.evidence + second.evidence,
    )


def _judged(run: Run, side: Side, possible: list[Clash]) -> list[Clash]:
    from factmine_extract.llm.replies import Failure
    from factmine_extract.llm.small_questions import CLASHING

    assert run.asker is not None
    shown = [
        [
            {
                "section": " › ".join(segment.wording.subject) or None,
                "text": segment.claim or segment.text,
            }
            for segment in (clash.first, clash.second)
        ]
        for clash in possible
    ]
    judged = []
    replies = run.asker.replies(list(map(CLASHING.prompt, shown)))
    for clash, reply in zip(possible, replies, strict=True):
        if isinstance(reply, Failure):
            report_failure(run, side.files[clash.first.file].source, reply, clash.first.units)
        elif reply and reply.verdict == "conflict":
            why = f"{clash.why}, by the model's judgement"
            judged.append(Clash(clash.first, clash.second, why))
    return judged
