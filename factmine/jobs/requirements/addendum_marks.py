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
    facts = [fact for own in findings for fact in own.facts]
    links = list(links_between(facts, passages))
    amending: defaultdict[int, list[AmendedBy]] = defaultdict(list)
    for n, amendment in _judged(run, facts, links) if run.asker else links:
        amending[id(facts[n])].append(amendment)

    def marked(fact: Fact) -> Fact:
        own = amending.get(id(fact))
        return fact.model_copy(update={"amended_by": tuple(own)}) if own else fact

    return [own.model_copy(update={"facts": tuple(map(marked, own.facts))}) for own in findings]


def _judged(run: Run, facts: list[Fact], links: list[Link]) -> list[Link]:
    """A link by subject alone stands or falls by the model's word."""
    from factmine_extract.llm.replies import Failure
    from factmine_extract.llm.small_questions import AMENDING

    assert run.asker is not None
    open_ = [link for link in links if link[1].confidence is Confidence.UNCERTAIN]
    groups = [open_[at : at + _PER_CALL] for at in range(0, len(open_), _PER_CALL)]
    prompts = [
        AMENDING.prompt(
            [
                {"number": number, "requirement": facts[n].claim, "passage": own.quote}
                for number, (n, own) in enumerate(group, 1)
            ]
        )
        for group in groups
    ]
    kept = [link for link in links if link[1].confidence is not Confidence.UNCERTAIN]
    for group, reply in zip(groups, run.asker.replies(prompts), strict=True):
        if isinstance(reply, Failure):
            report_failure(run, facts[group[0][0]].source, reply, ())
        said = {} if isinstance(reply, Failure | None) else {v.number: v.does for v in reply.pairs}
        for number, (n, own) in enumerate(group, 1):
            judged = {"action": said.get(number), "confidence": Confidence.SUPPORTED}
            if said.get(number) != "nothing":
                kept.append((n, own.model_copy(update=judged) if number in said else own))
    return kept
