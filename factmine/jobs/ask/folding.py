"""Have a model choose among the findings of all batches and files."""

from factmine.runtime.pipeline import report_failure
from factmine.runtime.run import Run
from factmine_extract.llm.listing import Selection, folding, ranking
from factmine_extract.llm.prompts import Task
from factmine_extract.llm.replies import Failure
from factmine_facts.gate.confidence import Rating
from factmine_facts.merge import resting_on
from factmine_facts.outcomes import Confidence, Fact

FOLD_CHARACTERS = 30_000
RANKED: Rating = Confidence.UNCERTAIN, "compared with the others by the model, and not in code"
_PER_CALL = 40


def fold(run: Run, question: str, facts: list[Fact]) -> list[Fact]:
    """Drop what does not answer, for as long as each round shrinks the whole."""
    while sum(len(fact.claim) for fact in facts) > FOLD_CHARACTERS:
        kept = _kept(run, folding(question), facts, _PER_CALL)
        if not 0 < len(kept) < len(facts):
            break
        facts = kept
    return facts


def rank(run: Run, question: str, candidates: list[Fact]) -> list[Fact]:
    """Return the winners, each citing the other candidates. One call sees all of them.

    Ranking in heats would lose the answer to a question such as "which is the third largest".
    """
    winners = _kept(run, ranking(question), candidates, len(candidates)) if candidates else []
    return [resting_on(fact, candidates) for fact in winners]


def _kept(run: Run, task: Task[Selection], facts: list[Fact], per_call: int) -> list[Fact]:
    """Return the facts that the model keeps. A call that fails drops nothing, and is a gap."""
    assert run.asker is not None
    groups = [facts[start : start + per_call] for start in range(0, len(facts), per_call)]
    prompts = [task.prompt([_shown(n, fact) for n, fact in enumerate(g, 1)]) for g in groups]
    kept: list[Fact] = []
    for group, reply in zip(groups, run.asker.replies(prompts), strict=True):
        if isinstance(reply, Selection):
            kept += (fact for number, fact in enumerate(group, 1) if number in reply.keep)
            continue
        kept += group
        if isinstance(reply, Failure):
            for source in dict.fromkeys(fact.source for fact in group):
                report_failure(run, source, reply, ())
    return kept


def _shown(number: int, fact: Fact) -> dict[str, object]:
    shown = {
        "number": number,
        "document": fact.source,
        "heading": " > ".join(fact.headings or ()),
        "text": fact.claim,
        "column": fact.column,
        "row": fact.attributes,
        "context": [cited.quote for cited in fact.evidence if cited.role == "context"],
    }
    return {name: value for name, value in shown.items() if value}
