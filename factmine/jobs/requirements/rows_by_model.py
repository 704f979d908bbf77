"""Have a model teach the reading from a sample, and then edit the rows that are still in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from factmine.jobs.picking import Picked, Picker, as_text, not_shown
from factmine.jobs.requirements.showing_rows import doubtful_chunks, listed_in, sample_of
from factmine.runtime.examination import Examination
from factmine_extract.llm.listing import Amendment, RowEdit, WrongEntry, amending
from factmine_extract.llm.prompts import split_batches
from factmine_extract.llm.showing import Shown
from factmine_extract.proposal import Basis, StatementProposal
from factmine_extract.requirements.editing import edited_statement, example_of
from factmine_extract.requirements.unlisted import PassedOver
from factmine_extract.statements.chunks import Chunk
from factmine_extract.statements.cited import pieces_of
from factmine_extract.statements.records.record import RecordState
from factmine_extract.statements.statement import Statement
from factmine_facts.gate.backing import Refusal
from factmine_facts.gate.confidence import Rating
from factmine_facts.gate.statements import parts_of
from factmine_facts.merge import noted
from factmine_facts.outcomes import Confidence, Fact, Findings, Placeholder, Reason
from factmine_ingest.document import Span

Propose = Callable[[], tuple[list[Chunk], list[StatementProposal]]]
"""What may be shown of a file, and what the rules list, by its present reading."""
_BATCH_CHARACTERS = 12_000
"""Batches are larger than for an open list, since the model only says what is amiss."""
_UNBINDING = {RecordState.WITHDRAWN: "withdrawn", RecordState.INFORMATIVE: "informative"}
_TAUGHT: Rating = Confidence.SUPPORTED, "read as the language model's example shows"
_LIMITED: Rating = Confidence.SUPPORTED, "the language model points to a passage that limits it"


@dataclass(frozen=True, slots=True)
class Amended:
    findings: Findings
    listed: list[Statement]
    dropped: list[PassedOver]


def amended_by_model(file: Examination, question: str, propose: Propose) -> Amended:
    assert file.asker is not None
    chunks, listed = propose()
    untaught = {_place(proposal.statement) for proposal in listed}
    sample = sample_of(chunks, listed)
    replies = _ask(file, question, [sample] if sample else [], listed, is_sample=sample != chunks)
    edits = (_edited(edit, shown, file) for reply, shown in replies for edit in reply.rows)
    shown_rows = (row for row in edits if row and _place(row) not in untaught)
    if examples := tuple(filter(None, (example_of(row, file.document) for row in shown_rows))):
        hints = file.gate.hints
        file.gate = replace(file.gate, hints=replace(hints, examples=hints.examples + examples))
        chunks, listed = propose()
    # What is in doubt depends on the reply to the sample, so an agent gives that first.
    is_agent = file.asker.settings.task_folder is not None
    waits = is_agent and bool(sample) and not replies
    if sample != chunks and not waits:
        seen = () if examples else [chunk.span for chunk in sample]
        doubtful = doubtful_chunks(chunks, listed, file.reading, seen)
        batches = split_batches(doubtful, _BATCH_CHARACTERS)
        more = _ask(file, question, batches, listed)
        # Second looks go in groups, which would all be asked again if more picks joined them.
        replies = [] if is_agent and len(more) < len(batches) else replies + more
    editor = _Editor(file, question, listed)
    for reply, shown in replies:
        editor.take(reply, shown)
    return editor.amended(untaught)


def _ask(
    file: Examination,
    question: str,
    batches: list[list[Chunk]],
    listed: list[StatementProposal],
    *,
    is_sample: bool = False,
) -> list[tuple[Amendment, Shown]]:
    assert file.asker is not None
    picker = Picker(file, question, requirements=True)

    def beside(shown: Shown) -> dict[str, object]:
        return picker.lead_ins(shown) | {"listed": listed_in(shown, listed, file.reading)}

    task = amending(question, is_sample=is_sample)
    return list(file.asker.read(task, file.document, batches, file.entry, beside))


def _place(statement: Statement) -> tuple[str | None, Span]:
    return statement.label.text if statement.label else None, statement.span


def _is_mostly_in(span: Span, other: Span) -> bool:
    return 2 * (min(span.end, other.end) - max(span.start, other.start)) > span.end - span.start


def _edited(edit: RowEdit, shown: Shown, file: Examination) -> Statement | None:
    if not {edit.first, edit.last} <= shown.places.keys():
        return None
    first, last = sorted((shown.places[edit.first], shown.places[edit.last]))
    span = Span(first.start, max(first.end, last.end))
    return edited_statement(span, edit.label, edit.from_words, edit.to_words, file.reading)


class _Editor:
    def __init__(
        self, file: Examination, question: str, listed: Sequence[StatementProposal]
    ) -> None:
        self._file, self._question = file, question
        self._rows = {proposal.statement: proposal for proposal in listed}
        self._picker = Picker(file, question, requirements=True)
        self._disputed: dict[Statement, str] = {}
        self._limits: dict[Statement, list[Span]] = {}

    def take(self, reply: Amendment, shown: Shown) -> None:
        ruled = [row for row in self._rows if any(map(row.span.overlaps, shown.seen))]
        for edit in reply.rows:
            self._rewrite(edit, shown, ruled)
        for finding in reply.findings:
            self._picker.add(finding, shown)
            for name in finding.via if finding.id in shown.places else ():
                for limited in self._at(name, shown):
                    self._limits.setdefault(limited, []).append(shown.span_of(finding.id))
        for entry in reply.wrong:
            self._dispute(entry, shown)

    def amended(self, untaught: set[tuple[str | None, Span]]) -> Amended:
        picker, gate = self._picker, self._file.gate
        outcomes: list[tuple[Span, Fact | Placeholder]] = []
        added = []
        for picked in picker.wholes(list(self._rows)):
            if clash := self._clash(picked.statement):
                outcomes.append((picked.statement.span, clash))
            else:
                added.append(picked)
        disputed = [row for row in self._disputed if row in self._rows]
        looks = picker.look_again([*added, *map(Picked, disputed)])
        for picked, look in zip(added, looks, strict=False):
            outcomes.append((picked.statement.span, picker.admit(picked, look)))
        # Against the rules and its own second look, a model's first word counts for nothing.
        second_looks = zip(disputed, looks[len(added) :], strict=True)
        failed = {row: look for row, look in second_looks if not look.holds}
        dropped = [
            PassedOver(row, f"the language model rejected it twice: {self._disputed[row]}")
            for row, look in failed.items()
            if look.objection is not None and self._rows.pop(row)
        ]
        for row, proposal in self._rows.items():
            why = f"the rules list it, but the model objects: {self._disputed.get(row)}"
            doubts = [(Confidence.UNCERTAIN, why)] if row in failed else []
            if proposal.basis is not Basis.MODEL and _place(row) not in untaught:
                doubts.append(_TAUGHT)
            outcomes.append((row.span, self._admit(proposal, doubts)))
        in_order = (outcome for _, outcome in sorted(outcomes, key=lambda pair: pair[0]))
        listed = [*self._rows, *(pick.statement for pick in added)]
        return Amended(gate.collect([*in_order, *picker.refused]), listed, dropped)

    def _admit(self, proposal: StatementProposal, doubts: list[Rating]) -> Fact | Placeholder:
        gate, limits = self._file.gate, self._limits.get(proposal.statement, [])
        outcome = gate.admit(proposal, [*doubts, _LIMITED] if limits else doubts)
        if isinstance(outcome, Placeholder) or not limits:
            return outcome
        cited = gate.evidence([(s, "context") for s in limits], proposal.statement.section.headings)
        return noted(outcome, evidence=cited)

    def _rewrite(self, edit: RowEdit, shown: Shown, ruled: list[Statement]) -> None:
        """The row takes the place of those that it overlaps, which joins, splits or trims them."""
        if (row := _edited(edit, shown, self._file)) is None:
            self._refuse(edit.first, shown, f"its id “{as_text(edit.label)}” or its words")
        elif clash := self._clash(row):
            self._picker.refused[clash] = None
        elif _place(row) not in map(_place, ruled):
            for earlier in ruled:
                # Two ids may share a sentence.
                is_same = (
                    not earlier.record
                    or earlier.label == row.label
                    or _is_mostly_in(earlier.span, row.span)
                )
                if is_same and any(map(row.span.overlaps, pieces_of(earlier))):
                    self._rows.pop(earlier, None)
            if _place(row) not in map(_place, self._rows):
                self._rows[row] = StatementProposal(row, Basis.MODEL, is_requirement=True)

    def _refuse(self, name: str, shown: Shown, what: str) -> None:
        refusal = not_shown(self._question, name, self._file.source)
        if name in shown.places:
            why = f"the model gave a row, but {what} are not printed there"
            cited = Refusal(
                self._question, Reason.UNSUPPORTED, why, [(shown.places[name], "context")]
            )
            refusal = self._file.gate.refuse(cited)
        self._picker.refused[refusal] = None

    def _at(self, name: str, shown: Shown) -> list[Statement]:
        place = shown.places.get(name)
        return [row for row in self._rows if place and any(map(place.overlaps, pieces_of(row)))]

    def _dispute(self, entry: WrongEntry, shown: Shown) -> None:
        if entry.id not in shown.places:
            self._picker.refused[not_shown(self._question, entry.id, self._file.source)] = None
        for row in self._at(entry.id, shown):
            if self._rows[row].basis is not Basis.MODEL:
                self._disputed[row] = as_text(entry.reason) or "it gave no reason"

    def _clash(self, statement: Statement) -> Placeholder | None:
        """Refuse a statement that the document marks as not binding, which outweighs a model."""
        if statement.record is None or statement.record.state not in _UNBINDING:
            return None
        question = f"Is this required: “{statement.wording(self._file.document)}”?"
        why = f"the model lists it, but it is marked as {_UNBINDING[statement.record.state]}"
        cited, headings = parts_of(statement), statement.section.headings
        return self._file.gate.refuse(Refusal(question, Reason.CONFLICT, why, cited, headings))
