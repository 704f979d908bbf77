"""What people added to a result."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field, InstanceOf, JsonValue
from pydantic.json_schema import SkipJsonSchema

from factmine_extract.text.languages import Modality
from factmine_facts.model import Omissible, Record

ANSWER_COLUMNS = ("Owner", "Status", "Response")
DECISION, ACCEPTED, REJECTED = "Decision", "accepted", "rejected"
OPEN = "Open"
STATUSES = ("Compliant", "Partly compliant", "Not compliant", "Not applicable", OPEN)
EARLIER_ANSWER = "Earlier answer"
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
    """A verdict no longer counts, but stays in sight. The report has the same words for one."""
    if (was := answers.get(DECISION)) in (ACCEPTED, REJECTED):
        answers = answers | {DECISION: f"look again (was {was})"}
    stale = {name: as_text(own) for name, own in answers.items() if _is_verdict(name, own)}
    if not stale:
        return answers
    told = "; ".join(f"{name}: {text}" for name, text in stale.items())
    notes = f"Changed, look again. {told}", as_text(answers.get(EARLIER_ANSWER, ""))
    return answers | dict.fromkeys(stale, OPEN) | {EARLIER_ANSWER: "\n".join(notes).strip()}


def _is_verdict(column: str, value: Value) -> bool:
    """The Status column may have been renamed."""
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
    evidence_path: Omissible[str] = None
    section: Omissible[str] = None
    context: Omissible[str] = None
    """Its lead-in, caption and column, if the review kept them."""
    title: Omissible[str] = None
    attributes: Omissible[dict[str, str]] = None
    source_digest: Omissible[str] = None
    """How its file's SHA-256 begins."""
    seal: str = Field(default="", exclude=True)
    """A mark for each cell as it was written, whatever has been done to the cell since."""
    answers: dict[str, Value] = Field(default_factory=dict)
    """By column."""
    formulas: Omissible[dict[str, str]] = None
    """By column, for the answers that were calculated."""
    places: SkipJsonSchema[tuple[int, ...]] = Field(default=(), exclude=True)
    """Its number in its sheet, or that of each row that it was joined from."""
    is_vanished: SkipJsonSchema[bool] = Field(default=False, exclude=True)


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

    def __init__(self, path: Path, content: bytes, sheets: dict[str, KeptSheet]) -> None:
        self.path, self.content, self.sheets = path, content, sheets


class Uncorrected(Record):
    text: str
    label: str = ""


class ReviewerChange(Record):
    """A requirement that a reviewer added or corrected in a report."""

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
    is_disputed: bool = False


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
    workbook: SkipJsonSchema[InstanceOf[KeptBook] | None] = Field(default=None, exclude=True)


class Carried(Record):
    change: Literal["unchanged", "changed", "new"]
    earlier: Row | None = None
    previous_text: Omissible[str] = None
    """What was reviewed, if that is not the line's text and context now."""

    @property
    def answers(self) -> dict[str, Value]:
        given = self.earlier.answers if self.earlier else {}
        return on_changed_wording(given) if self.change == "changed" else given


class Review(Record):
    lines: dict[str, Carried]
    """By the id that each line has in this result."""
    vanished: tuple[Row, ...]
    log: Omissible[tuple[LogEntry, ...]] = None
    columns: tuple[str, ...]
    above: dict[str, Grid] = Field(default_factory=dict)
    sheets: dict[str, Grid] = Field(default_factory=dict)
    hidden: Omissible[tuple[str, ...]] = None
    workbook: SkipJsonSchema[InstanceOf[KeptBook] | None] = Field(default=None, exclude=True)
