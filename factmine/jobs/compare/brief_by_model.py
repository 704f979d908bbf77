"""Have a model regroup, rank and word a brief. Code checks its changes and its figures."""

import re
from collections.abc import Sequence

from factmine.runtime.pipeline import report_failure
from factmine.runtime.run import Run
from factmine_extract.llm.replies import Failure
from factmine_extract.llm.small_questions import BRIEFING
from factmine_extract.statements.statement_text import one_line
from factmine_facts.compare.change import BriefEntry, Change

_MOST_ENTRIES, _MOST_CHANGES, _LONGEST = 80, 8, 500
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def briefed_by_model(
    run: Run, brief: tuple[BriefEntry, ...], changes: Sequence[Change]
) -> tuple[BriefEntry, ...]:
    """Return the model's entries, followed by those that it leaves out."""
    assert run.asker is not None
    shown = [
        {
            "id": n,
            "summary": entry.summary,
            "changes": [_shown(changes[c]) for c in entry.changes[:_MOST_CHANGES]],
        }
        for n, entry in enumerate(brief[:_MOST_ENTRIES], 1)
    ]
    (reply,) = run.asker.replies([BRIEFING.prompt(shown)])
    if isinstance(reply, Failure):
        report_failure(run, changes[0].fact.source, reply, ())
    if isinstance(reply, Failure | None):
        return brief
    left, entries = dict(enumerate(brief, 1)), []
    for said in reply.entries:
        parts = [left.pop(n) for n in dict.fromkeys(said.ids) if n in left and n <= _MOST_ENTRIES]
        indices = tuple(n for part in parts for n in part.changes)
        if parts and _is_grounded(said.summary, parts, [changes[n] for n in indices]):
            kind = parts[0].kind if len(parts) == 1 else "related"
            entries.append(BriefEntry(summary=one_line(said.summary), kind=kind, changes=indices))
        else:
            entries += parts
    return *entries, *left.values()


def _shown(change: Change) -> dict[str, str]:
    sides = {"old": change.old, "new": change.new}
    return {name: fact.claim[:_LONGEST] for name, fact in sides.items() if fact}


def _is_grounded(summary: str, parts: list[BriefEntry], changes: list[Change]) -> bool:
    sides = [side for change in changes for side in (change.old, change.new) if side]
    texts = [f"{s.claim} {s.label} {s.clause} {s.headings} {s.attributes}" for s in sides]
    printed = _FIGURE.findall(" ".join([*texts, *(part.summary for part in parts)]))
    return bool(summary.strip()) and set(_FIGURE.findall(summary)) <= set(printed)
