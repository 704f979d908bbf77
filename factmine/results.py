"""What the jobs return, and what `--format json` writes."""

from typing import Literal

from typing_extensions import TypeAliasType

from factmine.review_records import Review
from factmine_extract.values.field import Field
from factmine_facts.assessment import Assessment
from factmine_facts.compare.change import BriefEntry, Change
from factmine_facts.coverage import Coverage
from factmine_facts.outcomes import Confidence, Fact, Omissible, Placeholder, Reconciliation, Record


class TaskBatch(Record):
    """The work of one sub-agent. No task is in two batches."""

    path: str
    """Of a file that lists the tasks, and says what to do with them."""
    tasks: tuple[str, ...]
    to_mend: Omissible[dict[str, str]] = None
    """For each task whose reply is malformed, what is wrong with it."""


class Usage(Record):
    """What a model was asked. In a dry run, what it would be: the tokens are upper bounds."""

    model: str
    dry_run: bool
    calls: int
    cached_calls: int
    input_tokens: int
    output_tokens: int
    waiting: Omissible[tuple[TaskBatch, ...]] = None
    """With `--model agent`, whose tokens are estimates: the calls that have no reply yet."""


class Draft(Record):
    source: str
    markdown: str
    """With a citation after each backed claim, and a placeholder in place of each other one."""


class Pairing(Record):
    status: Literal["paired", "renamed", "unrelated", "added", "removed"]
    old: str | None
    new: str | None


NestedValue = TypeAliasType(
    "NestedValue", "Fact | Placeholder | list[NestedValue] | dict[str, NestedValue]"
)


class NestedRow(Record):
    """A document or, with `--rows`, one of its items, in the shape of the schema."""

    source: str
    item: Omissible[str] = None
    data: dict[str, NestedValue]


class ComputedAnswer(Record):
    """What code made of one field's values in several documents."""

    question: str
    text: str
    value: Omissible[bool | int] = None
    """Yes or no, or how many."""
    sources: tuple[str, ...]
    """Those that fit the question, in order."""
    confidence: Confidence
    why: str
    table: tuple[Fact, ...]
    """Every value that it rests on, in order. A document that gave none has a placeholder."""
    subjects: Omissible[tuple[str, ...]] = None
    """If the question names products: the one that each of those values is of."""


class ResultRecord(Record):
    # The data of `factmine.Result`, which is all that the exports need.
    format_version: Literal[1] = 1
    job: str
    asked: Omissible[str] = None
    """The question, of `ask`."""
    fields: Omissible[tuple[str, ...]] = None
    """The columns of a table."""
    definitions: Omissible[tuple[Field, ...]] = None
    """Of `table`: what each column was to hold, with the labels that reviewers taught."""
    facts: tuple[Fact, ...]
    placeholders: tuple[Placeholder, ...]
    nested: Omissible[tuple[NestedRow, ...]] = None
    """For a JSON Schema or a Pydantic model: the same facts and placeholders, as its leaves."""
    draft: Omissible[Draft] = None
    changes: Omissible[tuple[Change, ...]] = None
    brief: Omissible[tuple[BriefEntry, ...]] = None
    """The changes in entries, the weightiest first."""
    assessments: Omissible[tuple[Assessment, ...]] = None
    """For each requirement in turn, one for each offer."""
    documents: Omissible[tuple[Pairing, ...]] = None
    answers: Omissible[tuple[ComputedAnswer, ...]] = None
    """For each question across documents."""
    count: Omissible[int] = None
    """For "how many": the rows that fit, or else the distinct places among the facts' evidence."""
    reconciliation: Omissible[tuple[Reconciliation, ...]] = None
    """For each file that prints a series of requirement ids."""
    notices: Omissible[tuple[str, ...]] = None
    """Such as of an id pattern or column that no file has, or of tasks that wait."""
    plan: Omissible[str] = None
    review: Omissible[Review] = None
    usage: Usage | None = None
    coverage: Coverage

    @property
    def outcomes(self) -> list[Fact | Placeholder]:
        return [*self.facts, *self.placeholders]


class Starter(Record):
    """A schema to start from."""

    fields: tuple[Field, ...]
    coverage: Coverage


class Passage(Record):
    evidence_path: str
    source: str
    section: str | None
    text: str
    score: float | None = None


class Passages(Record):
    format_version: Literal[1] = 1
    passages: tuple[Passage, ...]
    matches: int
    """How many passages matched, of which the best are given."""
    coverage: Coverage


class Markdown(Record):
    source: str
    relative_path: str
    """Below the folder that was named."""
    markdown: str


class Conversion(Record):
    format_version: Literal[1] = 1
    documents: tuple[Markdown, ...]
    coverage: Coverage


class FileSize(Record):
    source: str
    bytes: int
    pages: int
    lines: int
    scanned_pages: int


class Size(Record):
    format_version: Literal[1] = 1
    files: int
    bytes: int
    pages: int
    lines: int
    scanned_pages: int
    by_type: dict[str, int]
    largest: tuple[FileSize, ...]
    plan: str
    coverage: Coverage
