"""Every kind of result as one list of lines, which each format then sets out in its own way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import takewhile

from factmine.exports.attribute_columns import listed
from factmine.results import ResultRecord
from factmine.review_records import DECISION, REJECTED, Carried, Row, Value, as_text, is_unsettled
from factmine_facts.assessment import Assessment, Verdict
from factmine_facts.compare.change import Change
from factmine_facts.outcomes import Confidence, Evidence, Fact, Placeholder
from factmine_facts.settling import spelled

_UNTOLD = ("name", "rows", "lines", "module")
_LISTED_LINES = 5
NEW = Carried(change="new")


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    sheet: str
    """facts, placeholders, table or rejected."""
    text: str
    status: str
    """A confidence, or a placeholder's reason."""
    source: str = ""
    topic: str = ""
    """The field or question that it answers. A review of another has nothing to say about it."""
    label: str = ""
    kind: str = ""
    value: str = ""
    section: str = ""
    context: str = ""
    """What a reviewer answers to beside its text: a lead-in, a caption, its column."""
    clause: str = ""
    title: str = ""
    party: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    where: str = ""
    why: str = ""
    note: str = ""
    """What a reader must not miss."""
    evidence: tuple[Evidence, ...] = ()
    of: Fact | Placeholder | Change | Assessment | None = None
    carried_id: str = ""
    change: str = ""
    """Its state since an earlier review: unchanged, changed, new or vanished."""
    previous_text: str = ""
    earlier_item: str | None = None
    """The item of a row that the result no longer has."""
    answers: dict[str, Value] = field(default_factory=dict)

    @property
    def lasting_id(self) -> str:
        """The id that it had when it was first reviewed."""
        return self.carried_id or self.id

    @property
    def item(self) -> str | None:
        return self.of.item if isinstance(self.of, Fact | Placeholder) else self.earlier_item

    @property
    def pictures(self) -> str | None:
        return self.of.pictures if isinstance(self.of, Fact) else None

    @property
    def source_digest(self) -> str | None:
        """Enough of the file's hash to tell if it was amended. A line about two files has none."""
        is_of_one = len({item.source_sha256 for item in self.evidence}) == 1
        return self.evidence[0].source_sha256[:16] if is_of_one else None


def lines_of(result: ResultRecord) -> list[Line]:
    """Return changes, assessments, facts, placeholders, and last the rows gone since a review."""
    lines = [
        *map(_of_change, result.changes or ()),
        *map(_of_assessment, result.assessments or ()),
        *map(line_of_fact, result.facts),
        *map(_of_placeholder, result.placeholders),
    ]
    if result.asked:
        lines = [replace(line, topic=result.asked) for line in lines]
    return reviewed(result, lines, ("facts", "placeholders"))


def rejected_lines(result: ResultRecord, *, with_remarks: bool = True) -> list[Line]:
    """Return the lines that `lines_of` leaves out: by default, only those that have remarks."""
    rows = (result.review and result.review.rejected) or ()
    kept = (row for row in rows if row.has_remarks or not with_remarks)
    return [_of_row(row, f"{row.id}-r{n}", REJECTED, "") for n, row in enumerate(kept)]


def remark_lines(result: ResultRecord) -> list[str]:
    """Return what people wrote, for a format that has no columns."""
    lines = (*lines_of(result), *rejected_lines(result)) if result.review else ()
    return [
        f"On “{line.text}”: {'; '.join(listed({n: as_text(v) for n, v in line.answers.items()}))}"
        for line in lines
        if line.answers.keys() - {DECISION} or is_unsettled(line.answers.get(DECISION))
    ]


def described(line: Line) -> list[str]:
    """List a line's title, clause, party and attributes, for a format that has no columns."""
    parts = {"Title": line.title, "Clause": line.clause, "Party": line.party}
    return [*listed({name: text for name, text in parts.items() if text}), *listed(line.attributes)]


def reviewed(result: ResultRecord, lines: Iterable[Line], sheets: tuple[str, ...]) -> list[Line]:
    """Give the lines distinct ids, and add what an earlier review wrote on each."""
    done: dict[str, Line] = {}
    for line in lines:
        line_id, copy = line.id, 1
        while line_id in done:
            line_id = f"{line.id}-{(copy := copy + 1)}"
        done[line_id] = line if line_id == line.id else replace(line, id=line_id)
    if (review := result.review) is None:
        return list(done.values())
    earlier_ids = {c.earlier.id for c in review.lines.values() if c.earlier} | {
        r.id for r in (*review.vanished, *(review.rejected or ()))
    }
    for line_id, line in done.items():
        carried = review.lines.get(line_id, NEW)
        row = carried.earlier
        done[line_id] = replace(
            line,
            carried_id=row.id if row else f"{line_id}-n" if line_id in earlier_ids else "",
            change=carried.change,
            previous_text=carried.previous_text or "",
            answers=carried.answers,
        )
    vanished = (
        _of_row(row, f"{row.id}-v{position}", row.sheet, "vanished")
        for position, row in enumerate(review.vanished)
        if row.sheet in sheets
    )
    return [*done.values(), *vanished]


def _of_row(row: Row, line_id: str, sheet: str, change: str) -> Line:
    """Make a line of a row, keeping all that a later review needs to tell whether it changed."""
    return Line(
        id=line_id,
        sheet=sheet,
        text=row.text,
        status="",
        source=row.source,
        topic=row.topic or "",
        label=row.label,
        value=row.value or "",
        section=row.section or "",
        context=row.context or "",
        title=row.title or "",
        attributes=row.attributes or {},
        where=row.evidence_path or "",
        earlier_item=row.item,
        carried_id=row.id,
        change=change,
        answers=row.answers,
    )


def _detail_notes(fact: Fact) -> list[str]:
    details = {k: v for k, v in (fact.details or {}).items() if k not in _UNTOLD}
    if details.get("last_time") == details.get("time"):
        details.pop("last_time", None)
    notes = [f"{key.replace('_', ' ')}: {value}" for key, value in details.items()]
    lines, count = (fact.details or {}).get("lines"), fact.count or 0
    if isinstance(lines, list) and count > 1:
        listed = ", ".join(map(str, lines[:_LISTED_LINES]))
        more = ", …" if count > _LISTED_LINES else ""
        notes.insert(0, f"count: {count:,} (lines {listed}{more})")
    return notes


def line_of_fact(fact: Fact) -> Line:
    notes = _detail_notes(fact)
    notes += [f"was {fact.was}"] if fact.was else []
    notes += [fact.why] if fact.confidence is Confidence.UNCERTAIN else []
    notes += [f"Look again: {note}" for note in amendment_notes(fact)]
    flags = [*(fact.flags or ()), "amended" if fact.amended_by else ""]
    field_name = fact.field if fact.field and fact.value is not None else None
    return Line(
        id=fact.id,
        sheet="facts",
        text=fact.claim,
        status=fact.confidence,
        source=fact.source,
        topic=fact.field or "",
        label=fact.label or fact.item or "",
        kind=", ".join(filter(None, (fact.status, field_name, fact.modality, *flags))),
        value=spelled(fact) if fact.value is not None else "",
        section=fact.section or "",
        context=_context(fact),
        clause=fact.clause or "",
        title=fact.title or "",
        party=fact.party or "",
        attributes=fact.attributes or {},
        where=", ".join((fact.evidence_path, *fact.repeats[:9])),
        why=fact.why,
        note="; ".join(notes),
        evidence=fact.evidence,
        of=fact,
    )


def _context(fact: Fact) -> str:
    company = takewhile(lambda item: item.role != "statement", fact.evidence[1:])
    parts = [" ".join(item.quote.split()) for item in company if item.role == "context"]
    return " | ".join(
        filter(None, [*parts, fact.column, *(a.quote for a in fact.amended_by or ())])
    )


def amendment_notes(fact: Fact) -> Iterator[str]:
    for amendment in fact.amended_by or ():
        hedge = "perhaps " if amendment.confidence is Confidence.UNCERTAIN else ""
        quote = " ".join(amendment.quote.split())
        yield f"{amendment.evidence_path} {hedge}{amendment.action} it: “{quote}”"


def _of_placeholder(placeholder: Placeholder) -> Line:
    return Line(
        id=placeholder.key,
        sheet="placeholders",
        text=placeholder.text,
        status=placeholder.status or placeholder.reason,
        source=placeholder.source or "",
        topic=placeholder.field or "",
        label=placeholder.item or "",
        kind=placeholder.field or "",
        section=next((item.section or "" for item in placeholder.evidence), ""),
        where=placeholder.where or "",
        why=placeholder.why or "",
        note=placeholder.why or "",
        evidence=placeholder.evidence,
        of=placeholder,
    )


def _of_assessment(assessed: Assessment) -> Line:
    """A verdict rests on the passages that factmine gave, so they are its context."""
    passages = assessed.evidence[bool(assessed.is_picked) :]
    answering = [item for item in passages if item.role == "statement"]
    is_silent = (assessed.overruled or assessed.verdict) is Verdict.NO_EVIDENCE
    quoted = answering or ([] if is_silent else passages[:1])
    identity = "\0".join((assessed.column, assessed.label or "", assessed.requirement))
    return Line(
        id=sha256(identity.encode(errors="replace")).hexdigest()[:12],
        sheet="facts",
        text=assessed.requirement,
        status=assessed.verdict,
        source=assessed.offer,
        topic=assessed.column,
        label=assessed.label or "",
        kind=", ".join(filter(None, (assessed.modality, assessed.confidence))),
        context=" | ".join(" ".join(item.quote.split()) for item in quoted),
        title=assessed.item or "",
        where=assessed.evidence[0].evidence_path if quoted or assessed.is_picked else "",
        why=assessed.why,
        note=assessed.why,
        evidence=(*assessed.evidence, assessed.required_at),
        of=assessed,
    )


def _of_change(change: Change) -> Line:
    sides = [side for side in (change.old, change.new) if side]
    fact = change.fact
    doubt = "may be a slip of OCR" if change.confidence is Confidence.UNCERTAIN else ""
    return Line(
        id=sha256(" ".join([change.kind, *(side.id for side in sides)]).encode()).hexdigest()[:12],
        sheet="facts",
        text=fact.claim,
        status=change.confidence,
        source=fact.source,
        topic=f"change in {fact.field}" if fact.field else "",
        label=fact.label or fact.field or "",
        kind=", ".join(filter(None, (change.kind, change.link, *change.edits))),
        value=change.summary,
        section=fact.section or "",
        clause=fact.clause or "",
        title=fact.title or "",
        party=fact.party or "",
        attributes=fact.attributes or {},
        where=" → ".join(side.evidence_path for side in sides),
        why=doubt or max(sides, key=lambda side: side.confidence.doubt).why,
        note=doubt,
        evidence=tuple(item for side in sides for item in side.evidence),
        of=change,
    )
