"""Have a model look again at what it picked, with only the cited evidence before it."""

from collections.abc import Sequence
from dataclasses import dataclass

from factmine.runtime.examination import Examination
from factmine_extract.proposal import Basis
from factmine_facts.coverage import units_of
from factmine_ingest.document import Span

_PER_CALL = 12


@dataclass(frozen=True, slots=True)
class Pick:
    statement: str
    evidence: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Confirmation:
    holds: bool = False
    objection: str | None = None
    """None unless the model spoke against it: a call may also fail, or be waiting."""

    @property
    def basis(self) -> Basis:
        return Basis.MODEL if self.holds else Basis.UNCONFIRMED


def confirm(file: Examination, picks: Sequence[Pick]) -> list[Confirmation]:
    """Return a confirmation for each pick. A call that gives no reply is a gap."""
    from factmine.runtime.model_calls import record_failure
    from factmine_extract.llm.confirming import CONFIRMING
    from factmine_extract.llm.replies import Failure

    assert file.asker is not None
    groups = [picks[start : start + _PER_CALL] for start in range(0, len(picks), _PER_CALL)]
    prompts = [
        CONFIRMING.prompt([_shown(file, n, pick) for n, pick in enumerate(group, 1)])
        for group in groups
    ]
    confirmations: list[Confirmation] = []
    for group, reply in zip(groups, file.asker.replies(prompts), strict=True):
        looks = {}
        if isinstance(reply, Failure):
            spans = [span for pick in group for span in pick.evidence]
            record_failure(reply, file.entry, units_of(file.document, spans))
        elif reply is not None:
            looks = {
                look.number: Confirmation(look.holds, None if look.holds else look.objection)
                for look in reply.looks
            }
        confirmations += (looks.get(number, Confirmation()) for number in range(1, len(group) + 1))
    return confirmations


def _shown(file: Examination, number: int, pick: Pick) -> dict[str, object]:
    from factmine_extract.llm.showing import in_context, show

    shown = show(file.document, file.source, in_context(file.gate.outline, pick.evidence))
    ids = {span: name for name, span in reversed(list(shown.places.items()))}
    cited = [ids.get(span) or shown.id_of(span) for span in pick.evidence]
    return {"number": number, "statement": pick.statement, "cites": cited, **shown.data}
