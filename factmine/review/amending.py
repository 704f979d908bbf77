"""Take what reviewers added and corrected in a report through the gate."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import TypeVar

from rapidfuzz.distance import Postfix

from factmine.exports.document_order import place_of
from factmine.exports.lines import line_of_fact
from factmine.results import NestedValue, ResultRecord
from factmine.review.cell_lessons import SelectedCell, admit_selected, label_taught
from factmine.review_records import (
    REJECTED,
    Earlier,
    ReviewerChange,
    Row,
    to_decide_again,
    verdict_in,
)
from factmine.runtime.examination import Examination, Job
from factmine.runtime.paths import is_present
from factmine.runtime.pipeline import examine_each
from factmine.runtime.run import Run
from factmine.settings import Settings
from factmine.wording import some_of
from factmine_extract.statements.statement_text import one_line
from factmine_extract.values.field import Field
from factmine_facts.gate.selections import REVIEWER_MARKS, ReviewerProposal, SelectedWords
from factmine_facts.merge import noted, under_id
from factmine_facts.outcomes import Fact, Findings, Placeholder, Reason

R = TypeVar("R", bound=ResultRecord)
T = TypeVar("T")
_AWAY = "its file is not here"


@dataclass(frozen=True, slots=True)
class _Request:
    amendment: ReviewerChange
    proposal: ReviewerProposal | SelectedCell
    replaced: Fact | None


@dataclass(frozen=True, slots=True)
class _AdmitAmendments:
    proposals: tuple[ReviewerProposal | SelectedCell, ...]

    def examine(self, file: Examination) -> tuple[Findings, ...]:
        outcomes = (
            admit_selected(file, proposal)
            if isinstance(proposal, SelectedCell)
            else file.gate.admit(proposal)
            for proposal in self.proposals
        )
        return tuple(Findings.of([outcome]) for outcome in outcomes)


@dataclass(frozen=True, slots=True)
class _LabelsTaught:
    lessons: tuple[ReviewerChange, ...]

    def examine(self, file: Examination) -> list[tuple[str, str]]:
        labels = (
            (lesson.field or "", label_taught(file, _selected(lesson))) for lesson in self.lessons
        )
        return [(field, label) for field, label in labels if label]


def labels_taught(earlier: Earlier, settings: Settings) -> list[tuple[str, str]]:
    """Return the field and the value's label for each corrected cell whose file is present."""
    lessons: defaultdict[str, list[ReviewerChange]] = defaultdict(list)
    for change in earlier.amendments:
        if change.field and not change.is_disputed and is_present(change.source, settings.root):
            lessons[change.source].append(change)
    jobs = {name: _LabelsTaught(tuple(changes)) for name, changes in lessons.items()}
    return [pair for pairs in _examined(jobs, settings) for pair in pairs]


def amended(result: R, earlier: Earlier, settings: Settings) -> tuple[R, Earlier]:
    """Add a fact or a placeholder for each amendment, and put the rows as reviewers left them."""
    result = _without_withdrawn(result, earlier)
    if not earlier.amendments:
        return result, earlier
    requests: defaultdict[str, list[_Request]] = defaultdict(list)
    refused: list[Placeholder] = []
    for planned in _planned(result, earlier, settings):
        if isinstance(planned, Placeholder):
            refused.append(planned)
        else:
            requests[planned[0]].append(planned[1])
    facts, made = list(result.facts), {}
    for request, findings in _admitted(requests, settings):
        cell = {"field": request.amendment.field, "item": request.amendment.item}
        refused += (placeholder.model_copy(update=cell) for placeholder in findings.placeholders)
        for fact in findings.facts:
            made[request.amendment.fact] = marked = _marked(fact, request)
            if isinstance(request.proposal, SelectedCell):
                result = _without_cell(result, marked)
            _put_among(facts, marked, request)
    # A result that was amended before has some of these already.
    update: dict[str, object] = {
        "facts": tuple(facts),
        "placeholders": (
            *result.placeholders,
            *(p for p in refused if p not in result.placeholders),
        ),
        "notices": tuple(dict.fromkeys((*(result.notices or ()), *_notices(refused)))) or None,
    }
    if result.definitions:
        taught = labels_taught(earlier, settings)
        update["definitions"] = tuple(
            field.with_aliases(label for name, label in taught if name == field.name)
            for field in result.definitions
        )
    return result.model_copy(update=update), _with_amended_rows(earlier, made)


def _put_among(facts: list[Fact], fact: Fact, request: _Request) -> None:
    """Put an admitted fact in place of what it corrects, or else add it unless it is a repeat."""
    if isinstance(request.proposal, SelectedCell):
        facts[:] = [other for other in facts if _cell_of(other) != _cell_of(fact)]
        facts.insert(_position(fact, facts), fact)
    elif request.replaced in facts:
        facts[facts.index(request.replaced)] = fact
    elif not any(_is_repeat(fact, other) for other in facts):
        facts.insert(_position(fact, facts), fact)


def _with_amended_rows(earlier: Earlier, made: dict[str, Fact]) -> Earlier:
    unapplied = {change.fact for change in earlier.amendments} - made.keys()
    rows = tuple(
        _as_left(row, made[row.id])
        if row.id in made
        # The decision was on the corrected wording, which could not be applied.
        else row.model_copy(update={"answers": to_decide_again(row.answers)})
        if row.id in unapplied
        else row
        for row in earlier.rows
    )
    return earlier.model_copy(update={"rows": rows})


def _cell_of(outcome: Fact | Placeholder) -> tuple[str | None, ...]:
    return outcome.source, outcome.item, outcome.field


def _without_cell(result: R, fact: Fact) -> R:
    """Remove the placeholders of the cell that the fact fills, and put it in the nested rows."""

    def filled(value: NestedValue) -> NestedValue:
        if isinstance(value, dict):
            return {name: filled(part) for name, part in value.items()}
        if isinstance(value, list):
            return [filled(part) for part in value]
        return fact if _cell_of(value) == _cell_of(fact) else value

    kept = tuple(other for other in result.placeholders if _cell_of(other) != _cell_of(fact))
    nested = result.nested and tuple(
        row.model_copy(update={"data": filled(row.data)}) for row in result.nested
    )
    return result.model_copy(update={"placeholders": kept, "nested": nested})


def _selected(change: ReviewerChange) -> SelectedWords:
    return SelectedWords(change.quote, change.before, change.after, change.start)


def _without_withdrawn(result: R, earlier: Earlier) -> R:
    """Remove the additions that were withdrawn after the result was exported with them."""
    logged = {entry.fact for entry in earlier.log or () if entry.kind == "add"}
    withdrawn = logged - {change.fact for change in earlier.amendments}
    facts = tuple(fact for fact in result.facts if fact.id not in withdrawn)
    return result.model_copy(update={"facts": facts})


def _notices(refused: list[Placeholder]) -> Iterator[str]:
    away = [placeholder.source or "" for placeholder in refused if placeholder.why == _AWAY]
    if away:
        yield (
            f"Not applied: {len(away):,} of the additions and corrections, for want of"
            f" {some_of(list(dict.fromkeys(away)))}. Export in the folder where the job was run."
        )
    if others := len(refused) - len(away):
        yield f"Not applied: {others:,} of the additions and corrections; see the placeholders."


def _planned(
    result: ResultRecord, earlier: Earlier, settings: Settings
) -> Iterator[tuple[str, _Request] | Placeholder]:
    names = [file.source for file in result.coverage.files]
    reviewed = {row.source for row in earlier.rows}
    rejected = {row.id for row in earlier.rows if verdict_in(row.answers) == REJECTED}
    for change in earlier.amendments:
        source = _source_now(change.source, names, reviewed)
        field = next((f for f in result.definitions or () if f.name == change.field), None)
        if change.field and not field:
            continue  # This table lacks its column.
        if change.is_disputed:
            reason, why = Reason.CONFLICT, "reviewers differ on it; settle it in the report"
        elif source is None or not is_present(source, settings.root):
            reason, why = Reason.UNREADABLE, _AWAY
        elif request := _request_for(change, field, result, source):
            yield source, request
            continue
        else:
            reason, why = Reason.UNSUPPORTED, "what was corrected is no longer listed as it was"
        if change.fact not in rejected or change.kind == "correct":
            yield Placeholder(
                question=_question(change),
                reason=reason,
                source=source or change.source,
                why=why,
                field=change.field,
                item=change.item,
            )


def _request_for(
    change: ReviewerChange, field: Field | None, result: ResultRecord, source: str
) -> _Request | None:
    """Return what to put to the gate, or None if the corrected fact is no longer listed."""
    question = _question(change)
    if field:
        return _Request(change, SelectedCell(field, change.item, _selected(change), question), None)
    replaced = _replaced(change, [fact for fact in result.facts if fact.source == source])
    words = _selected(change) if change.quote else replaced
    if words is None or (change.kind == "correct" and replaced is None):
        return None
    label = (replaced.label if replaced else None) if change.label is None else change.label
    proposal = ReviewerProposal(words, label or None, change.modality, question)
    return _Request(change, proposal, replaced)


def _source_now(source: str, names: list[str], reviewed: set[str]) -> str | None:
    """Return a file's name now. A new revision lies in another folder, and was not reviewed."""
    if source in names:
        return source
    shared = {
        name: Postfix.similarity(name.split("/"), source.split("/"))
        for name in names
        if name not in reviewed
    }
    most = max(shared.values(), default=0)
    closest = [name for name, count in shared.items() if count == most]
    return closest[0] if most and len(closest) == 1 else None


def _replaced(change: ReviewerChange, facts: list[Fact]) -> Fact | None:
    """Return the fact that a change corrects, or that it gave in an earlier export."""
    same = [
        f
        for f in facts
        if change.of and (f.claim, f.label or "") == (change.of.text, change.of.label)
    ]
    if change.example and not same:  # The reading has learnt from the example.
        words = one_line(change.example).rstrip(".")
        same = [
            f for f in facts if f.label == change.label and one_line(f.quote).rstrip(".") == words
        ]
    marked = (fact for fact in facts if REVIEWER_MARKS[change.kind] in (fact.details or {}))
    by_id = next((fact for fact in (*same, *marked) if fact.id == change.fact), None)
    return by_id or (same[0] if len(same) == 1 else None)


def _question(change: ReviewerChange) -> str:
    words = one_line(change.quote or (change.of.text if change.of else ""))
    given = ", ".join(filter(None, (change.label, change.modality)))
    deed = "added" if change.kind == "add" else "corrected"
    what = f"{change.who or 'a reviewer'} {deed}" + (f" as {given}" if given else "")
    return f"Does this still hold, which {what}: “{words}”?"


def _admitted(
    requests: dict[str, list[_Request]], settings: Settings
) -> Iterator[tuple[_Request, Findings]]:
    jobs = {
        name: _AdmitAmendments(tuple(r.proposal for r in asked)) for name, asked in requests.items()
    }
    for asked, findings in zip(requests.values(), _examined(jobs, settings), strict=True):
        yield from zip(asked, findings, strict=True)


def _examined(jobs: Mapping[str, Job[T]], settings: Settings) -> list[T]:
    if not jobs:
        return []
    with Run(list(jobs), replace(settings, exclude=()), apart=True, alone=True) as run:
        by_source = {sources[0]: job for job, sources in zip(jobs.values(), run.sets, strict=True)}
        return list(examine_each(run, by_source, cached=False))


def _marked(fact: Fact, request: _Request) -> Fact:
    change, replaced = request.amendment, request.replaced
    details = {
        **((replaced and replaced.details) or {}),
        REVIEWER_MARKS[change.kind]: change.who or "a reviewer",
    }
    others = replaced.evidence[1:] if replaced and not change.quote else ()
    repeats = dropwhile(lambda item: item.role != "statement", others)
    fact = noted(
        fact, details=details, evidence=tuple(e for e in repeats if e not in fact.evidence)
    )
    return under_id(fact, replaced.id if replaced else change.fact)


def _is_repeat(fact: Fact, other: Fact) -> bool:
    """A later run may find what was missed."""
    names = ("claim", "evidence_path", "label", "modality")
    return all(getattr(fact, name) == getattr(other, name) for name in names)


def _position(fact: Fact, facts: list[Fact]) -> int:
    """Return where to insert a fact, so that its file's facts stay in order."""
    in_file = [n for n, other in enumerate(facts) if other.source == fact.source]
    later = (n for n in in_file if place_of(facts[n]) > place_of(fact))
    return next(later, in_file[-1] + 1 if in_file else len(facts))


def _as_left(row: Row, fact: Fact) -> Row:
    """Give a row the new wording. The reviewer saw that, so it is no change to look at again."""
    line = line_of_fact(fact)
    # The report knows only the words of an addition, and nothing of their place.
    place = () if row.source_digest else ("section", "context", "title", "attributes", "pictures")
    names = ("text", "label", *place, *(("sheet", "value") if fact.field else ()))
    return row.model_copy(update={name: getattr(line, name) for name in names})
