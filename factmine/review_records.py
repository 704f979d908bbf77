"""What people added to a result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field, InstanceOf, JsonValue, field_serializer, model_validator
from pydantic.json_schema import SkipJsonSchema

from factmine_extract.text.languages import Modality
from factmine_facts.outcomes import Omissible, Record

ANSWER_COLUMNS = ("Owner", "Status", "Response")
DECISION, ACCEPTED, REJECTED = "Decision", "accepted", "rejected"
CHOSEN = "Chosen evidence"
OFFER_COLUMNS = (DECISION, "Comment", CHOSEN)
OFFER_VERDICTS = ("met", "partly", "not met", "no evidence", "to check")
OPEN = "Open"
STATUSES = ("Compliant", "Partly compliant", "Not compliant", "Not applicable", OPEN)
EARLIER_ANSWER, CHANGED_MARK = "Earlier answer", "Changed, look again."
_VERDICTS = frozenset(map(str.casefold, (*STATUSES, ACCEPTED, REJECTED)))
_NO_STATUS = ("Response", "Comment", "Notes", DECISION)


class Typed(Record):
    """A spreadsheet value that JSON has no type for."""

    kind: Literal["datetime", "time", "timedelta", "formula"]
    text: str


Value = str | bool | int | float | Typed
Grid = tuple[tuple[Value | None, ...], ...]


def as_text(value: Value) -> str:
    return value.text if isinstance(value, Typed) else str(value)


def on_changed_wording(answers: dict[str, Value]) -> dict[str, Value]:
    """Reopen the verdicts that factmine recognises. Any other answer stays, beside a mark."""
    answers = to_decide_again(answers)
    stale = {name: as_text(value) for name, value in answers.items() if _is_verdict(name, value)}
    verdicts = "; ".join(f"{name}: {text}" for name, text in stale.items())
    return _marked(answers, f"{CHANGED_MARK} {verdicts}".strip()) | dict.fromkeys(stale, OPEN)


def to_decide_again(answers: dict[str, Value]) -> dict[str, Value]:
    """Turn a decision into "look again". The report's script uses the same words."""
    was = verdict_in(answers)
    return answers | {DECISION: f"look again (was {was})"} if was else answers


def verdict_in(answers: Mapping[str, Value]) -> str | None:
    """Return the decision among the answers, allowing for one typed by hand in a workbook."""
    text = as_text(answers.get(DECISION, "")).strip().casefold().replace("_", " ")
    return text if text in (ACCEPTED, REJECTED, *OFFER_VERDICTS) else None


def _marked(answers: dict[str, Value], mark: str) -> dict[str, Value]:
    """Add a mark to the answers. It is an answer itself, so it stays until someone deletes it."""
    earlier = as_text(answers.get(EARLIER_ANSWER, ""))
    if not answers.keys() - {DECISION} or f"{earlier}\n".startswith(f"{mark}\n"):
        return answers
    return answers | {EARLIER_ANSWER: f"{mark}\n{earlier}".strip()}


def _is_verdict(column: str, value: Value) -> bool:
    """Judge by the value as well as the column, since the Status column may have been renamed."""
    text = as_text(value).strip().casefold()
    is_status = column.casefold() == "status" or (text in _VERDICTS and column not in _NO_STATUS)
    return is_status and text != OPEN.casefold()


def is_unsettled(decision: Value | None) -> bool:
    return isinstance(decision, str) and decision.startswith(("look again (", "clash ("))


class LogEntry(Record):
    """One act of a reviewer in the report. Its other fields let a later report find its fact."""

    model_config = ConfigDict(extra="allow")

    id: str
    kind: str
    value: JsonValue
    who: str
    when: str
    project: str
    source: str
    fact: str
    """The id of its row."""
    text: str
    """The wording that the reviewer saw."""
    replaces: tuple[str, ...]


class Row(Record):
    """A row of an earlier matrix, or of saved decisions."""

    id: str
    sheet: str
    label: str = ""
    text: str = ""
    source: str = ""
    topic: Omissible[str] = None
    """The field or question that it answers, if the review kept that."""
    item: Omissible[str] = None
    value: Omissible[str] = None
    evidence_path: Omissible[str] = None
    section: Omissible[str] = None
    context: Omissible[str] = None
    """Its lead-in, caption and column, if the review kept them."""
    title: Omissible[str] = None
    attributes: Omissible[dict[str, str]] = None
    source_digest: Omissible[str] = None
    """How its file's SHA-256 begins."""
    pictures: Omissible[str] = None
    previous_text: Omissible[str] = None
    """While it is marked, the wording that was answered."""
    seal: str = Field(default="", exclude=True)
    """A mark for each cell as it was written, whatever has been done to the cell since."""
    answers: dict[str, Value] = Field(default_factory=dict)
    """By column."""
    formulas: Omissible[dict[str, str]] = None
    """By column, for the answers that were calculated."""
    places: SkipJsonSchema[tuple[int, ...]] = Field(default=(), exclude=True)
    """Its number in its sheet, or that of each row that it was joined from."""
    is_vanished: SkipJsonSchema[bool] = Field(default=False, exclude=True)
    home: SkipJsonSchema[str] = Field(default="", exclude=True)
    """The role of that sheet."""

    @model_validator(mode="before")
    @classmethod
    def _with_mark(cls, given: Any) -> Any:
        """A report saves the mark apart from what people wrote."""
        if isinstance(given, dict) and given.get("mark") and isinstance(given.get("answers"), dict):
            return given | {"answers": given["answers"] | {EARLIER_ANSWER: given["mark"]}}
        return given

    @property
    def has_remarks(self) -> bool:
        return bool(self.answers.keys() - {DECISION})


@dataclass(frozen=True, slots=True)
class Looks:
    """What a sheet has beside plain values, by row or by row and column."""

    styles: dict[int, dict[int, int]] = field(default_factory=dict)
    rows: dict[int, dict[str, str]] = field(default_factory=dict)
    contents: dict[tuple[int, int], tuple[Any, str]] = field(default_factory=dict)
    """Formulas, errors and text in several formats, each with the type of its cell."""
    links: dict[tuple[int, int], tuple[str | None, str | None]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class KeptSheet:
    """How a matrix was laid out. Rows and columns count from 1."""

    title: str
    part: str = ""
    header: int = 1
    last_listed: int = 1
    bottom: int = 1
    top: dict[int, dict[int, Any]] = field(default_factory=dict)
    """The values down to the header."""
    ours: dict[str, int] = field(default_factory=dict)
    theirs: dict[str, int] = field(default_factory=dict)
    renamed: frozenset[int] = frozenset()
    looks: Looks = field(default_factory=Looks)


class KeptBook:
    """The workbook that was reviewed, with its matrices by role. No saved result holds it."""

    def __init__(
        self, path: Path, content: bytes, sheets: dict[str, KeptSheet], overviews: set[str]
    ) -> None:
        """`overviews` are the titles of the overview sheets that nobody has written on."""
        self.path, self.content, self.sheets, self.overviews = path, content, sheets, overviews


class Uncorrected(Record):
    text: str
    label: str = ""


class ReviewerChange(Record):
    """A requirement or a cell that a reviewer added or corrected in a report."""

    kind: Literal["add", "correct"]
    fact: str
    source: str
    who: str = ""
    of: Uncorrected | None = None
    label: str | None = None
    modality: Modality | None = None
    quote: str = ""
    """What was selected, if anything. The next three say where."""
    before: str = ""
    after: str = ""
    start: int = 0
    example: str = ""
    """Its words, if it is to be applied to all like it."""
    is_disputed: bool = False
    field: str | None = None
    """With `item`, the cell that the selection is to fill."""
    item: str | None = None


class Earlier(Record):
    rows: tuple[Row, ...]
    columns: tuple[str, ...]
    """Those that people fill, in their order."""
    above: dict[str, Grid] = Field(default_factory=dict)
    """By sheet, what stood above its header."""
    sheets: dict[str, Grid] = Field(default_factory=dict)
    """People's own."""
    log: Omissible[tuple[LogEntry, ...]] = None
    amendments: tuple[ReviewerChange, ...] = ()
    hidden: Omissible[tuple[str, ...]] = None
    """Of those sheets."""
    left_behind: tuple[str, ...] = ()
    """What people made, and no output of ours can hold."""
    workbook: SkipJsonSchema[InstanceOf[KeptBook] | None] = Field(default=None, exclude=True)


class Carried(Record):
    change: Literal["unchanged", "changed", "new"]
    earlier: Row | None = None
    previous_text: Omissible[str] = None
    """What was reviewed, if that is not the line's text and context now."""
    doubt: Omissible[str] = None
    """Why its answers need a new look, though no change was found."""

    @property
    def answers(self) -> dict[str, Value]:
        given = self.earlier.answers if self.earlier else {}
        if self.change == "changed":
            return on_changed_wording(given)
        if self.doubt and self.earlier:
            is_same = self.previous_text == self.earlier.previous_text
            return _marked(
                given if is_same else to_decide_again(given), f"Look again: {self.doubt}."
            )
        return given


class Review(Record):
    lines: dict[str, Carried]
    """By the id that each line has in this result."""
    vanished: tuple[Row, ...]
    rejected: Omissible[tuple[Row, ...]] = None
    """Those that are left out. Their wording is saved only where a remark would need it."""
    log: Omissible[tuple[LogEntry, ...]] = None
    columns: tuple[str, ...]
    above: dict[str, Grid] = Field(default_factory=dict)
    sheets: dict[str, Grid] = Field(default_factory=dict)
    hidden: Omissible[tuple[str, ...]] = None
    workbook: SkipJsonSchema[InstanceOf[KeptBook] | None] = Field(default=None, exclude=True)
    left_behind: Omissible[tuple[str, ...]] = None
    whole: SkipJsonSchema[InstanceOf[Record] | None] = Field(default=None, exclude=True)
    """The result with its rejected facts, for a report, in which the review goes on."""

    @field_serializer("rejected")
    def _without_wording(self, rows: tuple[Row, ...]) -> tuple[Row, ...]:
        bare = {"text": "", "value": None, "previous_text": None}
        return tuple(row if row.has_remarks else row.model_copy(update=bare) for row in rows)
