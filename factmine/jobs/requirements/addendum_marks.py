"""Mark each requirement that another file of the run deletes, replaces or clarifies."""

from collections import defaultdict
from collections.abc import Sequence

from factmine.runtime.pipeline import report_failure
from factmine.runtime.run import Run
from factmine_facts.addenda import AmendingPassage, Link, links_between
from factmine_facts.outcomes import AmendedBy, Confidence, Fact, Findings

_PER_CALL = 25


def with_amendments(
    run: Run, findings: list[Findings], passages: Sequence[AmendingPassage]
) -> list[Findings]:
    if not passages:
        return findings
    facts = [fact for part in findings for fact in part.facts]
    links = list(links_between(facts, passages))
    amending: defaultdict[int, list[AmendedBy]] = defaultdict(list)
    for n, amendment in _judged(run, facts, links) if run.asker else links:
        amending[id(facts[n])].append(amendment)

    def marked(fact: Fact) -> Fact:
        amendments = amending.get(id(fact))
        return fact.model_copy(update={"amended_by": tuple(amendments)}) if amendments else fact

    return [part.model_copy(update={"facts": tuple(map(marked, part.facts))}) for part in findings]


def _judged(run: Run, facts: list[Fact], links: list[Link]) -> list[Link]:
    """Have the model confirm or drop each link that rests on a shared subject alone."""
    from factmine_extract.llm.replies import Failure
    from factmine_extract.llm.small_questions import AMENDING

    assert run.asker is not None
    unsure = [link for link in links if link[1].confidence is Confidence.UNCERTAIN]
    groups = [unsure[at : at + _PER_CALL] for at in range(0, len(unsure), _PER_CALL)]
    prompts = [
        AMENDING.prompt(
            [
                {"number": number, "requirement": facts[n].claim, "passage": candidate.quote}
                for number, (n, candidate) in enumerate(group, 1)
            ]
        )
        for group in groups
    ]
    kept = [link for link in links if link[1].confidence is not Confidence.UNCERTAIN]
    for group, reply in zip(groups, run.asker.replies(prompts), strict=True):
        if isinstance(reply, Failure):
            report_failure(run, facts[group[0][0]].source, reply, ())
        said = {} if isinstance(reply, Failure | None) else {v.number: v.does for v in reply.pairs}
        for number, (n, amendment) in enumerate(group, 1):
            judged = {"action": said.get(number), "confidence": Confidence.SUPPORTED}
            if said.get(number) != "nothing":
                kept.append(
                    (n, amendment.model_copy(update=judged) if number in said else amendment)
                )
    return kept
