"""Turn the ids that a model cites into facts: whole statements, which it looks at again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from factmine.runtime.examination import Examination
from factmine.runtime.second_looks import Confirmation, Pick, confirm
from factmine_extract.llm.listing import Finding, listing
from factmine_extract.llm.prompts import split_batches
from factmine_extract.llm.showing import Shown
from factmine_extract.proposal import StatementProposal
from factmine_extract.statements.chunks import Chunk
from factmine_extract.statements.cited import CitedStatements, pieces_of
from factmine_extract.statements.statement import Statement
from factmine_extract.statements.statement_text import one_line
from factmine_facts.gate.backing import Refusal
from factmine_facts.gate.confidence import Rating
from factmine_facts.merge import noted
from factmine_facts.outcomes import Confidence, Evidence, Fact, Findings, Placeholder, Reason
from factmine_ingest.characters import clean
from factmine_ingest.document import Span


@dataclass(slots=True)
class Picked:
    statement: Statement
    via: list[Span] = field(default_factory=list)
    """The other passages by way of which it answers."""
    elsewhere: list[Evidence] = field(default_factory=list)
    """Such passages in other files."""


class Picker:
    """The statements that a model picks from one file, for one question."""

    def __init__(self, file: Examination, question: str, *, requirements: bool = False) -> None:
        self._file, self._question, self._requirements = file, question, requirements
        self.statements = CitedStatements(
            file.reading, file.gate.outline, requirements=requirements
        )
        self.picked: dict[Span, Picked] = {}
        self.refused: dict[Placeholder, None] = {}

    def add(self, finding: Finding, shown: Shown, elsewhere: Sequence[Evidence] = ()) -> None:
        if unknown := [name for name in (finding.id, *finding.via) if name not in shown.places]:
            self.refused[not_shown(self._question, unknown[0], self._file.source)] = None
            return
        span = shown.span_of(finding.id)
        statements = self.statements.at(span)
        if not statements:
            why = "the model cited words that are no statement, such as an id or a number alone"
            refusal = Refusal(self._question, Reason.UNSUPPORTED, why, [(span, "context")])
            self.refused[self._file.gate.refuse(refusal)] = None
        for statement in statements:
            picked = self.picked.setdefault(statement.span, Picked(statement))
            picked.via += (shown.span_of(name) for name in finding.via if name != finding.id)
            picked.elsewhere += elsewhere

    def lead_ins(self, shown: Shown) -> dict[str, object]:
        """Return the lead-ins to show beside a batch that opens in the middle of a list."""
        first = min(shown.seen)
        earlier = (
            span
            for statement in self._file.reading.touching(first)
            for span in statement.lead_ins or filter(None, [statement.introduced_by])
            if span.end <= first.start
        )
        texts = [self._file.document[span] for span in dict.fromkeys(earlier)]
        return {"lead_ins": texts} if texts else {}

    def wholes(self, known: Sequence[Statement] = ()) -> list[Picked]:
        """Return the picks as whole statements, in order, except those that are `known`."""
        cited = [*known, *(picked.statement for picked in self.picked.values())]
        found = {
            whole.span: Picked(whole, picked.via, picked.elsewhere)
            for picked in self.picked.values()
            for whole in self.statements.completed(picked.statement, cited)
        }
        for statement in known:
            repeats = statement.record.repeats if statement.record else ()
            row = [statement.block.span] if statement.block.cells else []
            for span in (statement.span, *repeats, *row):
                found.pop(span, None)
        return [found[span] for span in sorted(found)]

    def look_again(self, picks: Iterable[Picked]) -> list[Confirmation]:
        return confirm(self._file, [self._as_pick(picked) for picked in picks])

    def admit(
        self, picked: Picked, look: Confirmation, doubts: Sequence[Rating] = ()
    ) -> Fact | Placeholder:
        gate = self._file.gate
        proposal = StatementProposal(picked.statement, look.basis, self._requirements)
        outcome = gate.admit(proposal, [*doubts, *objected(look)])
        if isinstance(outcome, Placeholder):
            return outcome
        via = (gate.converted.cite(s, gate.outline.title_at(s), "context") for s in picked.via)
        return noted(outcome, evidence=tuple(dict.fromkeys([*via, *picked.elsewhere])))

    def findings(self, doubts: Sequence[Rating] = ()) -> Findings:
        picks = self.wholes()
        looks = zip(picks, self.look_again(picks), strict=True)
        outcomes = [self.admit(picked, look, doubts) for picked, look in looks]
        return self._file.gate.collect([*outcomes, *self.refused])

    def _as_pick(self, picked: Picked) -> Pick:
        statement = picked.statement
        given = "".join(
            f"Given that {cited.evidence_path} says “{one_line(cited.quote)}”: "
            for cited in dict.fromkeys(picked.elsewhere)
        )
        column = f" (column “{one_line(statement.column)}”)" if statement.column else ""
        role = "an answer" if self._requirements else "an answer, or one of the items asked for,"
        wording = statement.wording(self._file.document)
        text = f"{given}“{wording}”{column} is {role} to the question: {self._question}"
        spans = (*statement.lead_ins, *pieces_of(statement), *picked.via)
        return Pick(text, tuple(dict.fromkeys(spans)))


def listed_by_model(file: Examination, question: str, chunks: list[Chunk]) -> Findings:
    assert file.asker is not None
    picker, batches = Picker(file, question), split_batches(chunks)
    replies = file.asker.read(
        listing(question), file.document, batches, file.entry, picker.lead_ins
    )
    for reply, shown in replies:
        for finding in reply.findings:
            picker.add(finding, shown)
    return picker.findings()


def not_shown(question: str, name: str, source: str | None) -> Placeholder:
    why = f"the model cited “{as_text(name)}”, an id that it was not shown"
    return Placeholder(question=question, reason=Reason.UNSUPPORTED, source=source, why=why)


def objected(look: Confirmation) -> list[Rating]:
    if look.objection is None:
        return []
    reason = as_text(look.objection) or "it gave no reason"
    return [(Confidence.UNCERTAIN, f"on a second look the model objects: {reason}")]


def as_text(said: str) -> str:
    """Clean a model's own words so that they can be stored."""
    return one_line(clean(said))
