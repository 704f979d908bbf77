"""What a piece of a record is, as far as its own words show."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from factmine_extract.statements.conventions import Convention
from factmine_extract.statements.cues import is_imperative, normative_modals
from factmine_extract.statements.labels import Style
from factmine_extract.statements.records.examples import Lesson, ToldIds, lesson_of
from factmine_extract.statements.records.hints import ColumnRole, Hints
from factmine_extract.statements.records.record import IdPlace, PrintedRecord, RecordState
from factmine_extract.text.imperatives import is_verbless
from factmine_extract.text.languages import WORDS, Language
from factmine_extract.text.modality import find_modals
from factmine_ingest.document import Document, Span
from factmine_ingest.markers import LIST_NUMBER, OBLIGATION, ends_sentence

_LEAST_WORDS = 3
_SHORT_WORD = 4
"""The most letters in a word that a title may leave in lower case."""
_LONGEST_TITLE = 14
"""The most words in a title."""
_OPENING = 1500
"""The number of characters within which a record shows whether it obliges."""
_GONE = WORDS.pattern("requirements.removed")
_WITHDRAWN = WORDS.pattern("statements.withdrawn")
_MARKED_WITHDRAWN = re.compile(
    rf"^\W*(?i:{_WITHDRAWN})(?: ?[:\])>]| [-–—] )|^\W*(?=[A-Z]{{4}})(?i:{_WITHDRAWN})\b"
    rf"|[\[(<]\s*(?i:{_WITHDRAWN})\b[^\])>]{{0,80}}[\])>]\W*$"
    rf"|^\W*(?i:{_GONE}|{_WITHDRAWN})\W*(?:\(\w\))?$"
)
_COLON = re.compile(r":(?: ?\(\w{1,2}\))?$")
_MARK = re.compile(r" ?\(\w{1,2}\)$")
"""A mark such as "(M)", after a sentence."""
_LONGEST_STUB = 12
"""The most words in a note that stands for a withdrawn text."""
_SAYS_WHY_GONE = re.compile(
    rf"{WORDS.pattern('requirements.before_removed')}?{_WITHDRAWN}"
    rf" {WORDS.pattern('statements.after_withdrawn')}\b",
    re.IGNORECASE,
)
_QUOTED_DEFINITION = re.compile(
    rf"[\"“‘][^\"”’]{{1,80}}[\"”’] {WORDS.pattern('agreements.means')}\b"
)
STUB = WORDS.regex("requirements.stub")
_OTHER_KIND = WORDS.regex("statements.other_kinds")
ASIDE_NAME = re.compile(rf"\b{WORDS.pattern('statements.asides')}\b", re.IGNORECASE)
REQUIREMENT_NAME = WORDS.phrases("statements.requirement_names")
OTHER_SCHEME = WORDS.phrases("statements.other_schemes")
_ALSO_REQUIREMENTS = re.compile(
    rf"{REQUIREMENT_NAME.pattern} ?(?:[&/,]|{WORDS.pattern('text.joiners')}\b)", re.IGNORECASE
)
_ROLES = {
    ColumnRole.CONDITION: "statements.condition_column",
    ColumnRole.TITLE: "statements.title_column",
    ColumnRole.TEXT: "statements.text_column",
}


@dataclass(frozen=True)
class Senses:
    document: Document
    language: Language
    convention: Convention
    hints: Hints

    @cached_property
    def duty_offsets(self) -> list[int]:
        """The offsets at which the document says "shall" or the like."""
        return [found.start() for found in OBLIGATION.finditer(self.document.text)]

    @cached_property
    def told_ids(self) -> ToldIds:
        return ToldIds(self.hints)

    @cached_property
    def lessons(self) -> list[Lesson]:
        found = (lesson_of(example, self.document) for example in self.hints.examples)
        return list(filter(None, found))

    @cached_property
    def shown_columns(self) -> dict[int, int]:
        """The column in which an example ends, by the width of its table."""
        return {
            len(block.cells): index
            for lesson in self.lessons
            for block in self.document.blocks
            if block.cells and block.span.contains(lesson.printed)
            for index, cell in enumerate(block.cells)
            if cell.start < lesson.text.end <= cell.end and not cell.contains(lesson.printed)
        }

    def pieces_of(self, span: Span) -> list[Span]:
        """Cut a span into its part of each block."""
        blocks = (b.span for b in self.document.blocks if b.span.overlaps(span))
        return [Span(max(block.start, span.start), min(block.end, span.end)) for block in blocks]

    def obliges(self, text: str) -> bool:
        return self._force_of(text[:_OPENING]) > 0

    def binds(self, text: str) -> bool:
        """Whether the text obliges firmly, as "may" and an imperative do not."""
        return self._force_of(text[:_OPENING]) > 1

    def permits(self, text: str) -> bool:
        return any(modal.weak for modal in find_modals(text[:_OPENING], self.language))

    @cached_property
    def _force_of(self) -> Callable[[str], int]:
        """A cached function, since each reading asks about the same texts."""

        def force_of(text: str) -> int:
            if modals := normative_modals(text, self.language, self.convention):
                if text.count(" ") + 1 < _LEAST_WORDS:
                    return 0  # A priority, such as "Must have".
                return 1 if all(modal.weak for modal in modals) else 2
            number = LIST_NUMBER.match(text)
            return is_imperative(text[number.end() + 1 :] if number else text, self.language)

        return cache(force_of)

    def is_statement(self, text: str) -> bool:
        """Whether the text is a statement rather than a title."""
        text = _MARK.sub("", text)
        count = text.count(" ") + 1
        if count < _LEAST_WORDS:
            return False
        if ends_sentence(text) or not is_verbless(text[:_OPENING], self.language):
            return True
        is_firm = any(not modal.weak for modal in find_modals(text, self.language))
        return not is_title_case(text) and (is_firm or count > _LONGEST_TITLE)

    def role_of(self, name: str) -> ColumnRole | None:
        """Return the role of a column or a field, from the user's hints or else its name."""
        if role := self.hints.role_of(name):
            return role
        if ASIDE_NAME.search(name) and not _ALSO_REQUIREMENTS.search(name):
            return ColumnRole.ATTRIBUTE
        # A tracker's export wraps the name, as in "Custom field (Requirement ID)".
        name = re.sub(r".*\((.+)\)", r"\1", name).rstrip(": ")
        if WORDS.regex("statements.id_column").fullmatch(name):
            return ColumnRole.ID
        return next((r for r, key in _ROLES.items() if WORDS.regex(key).fullmatch(name)), None)


def is_title_case(text: str) -> bool:
    """Whether all long words have capitals, and none is a word such as "shall"."""
    long = [word for word in text.split() if len(word) > _SHORT_WORD and word[0].isalpha()]
    return all(word[0].isupper() for word in long) and not OBLIGATION.search(text)


def state_of(record: PrintedRecord, senses: Senses) -> RecordState:
    document = senses.document
    marks: list[Span | None] = [record.title, *record.text[:1]]
    marks += (value for name, value in record.attributes if not name)
    if any(_marks_withdrawal(document[span]) for span in marks if span) or any(
        _is_withdrawn_status(name, document[value]) for name, value in record.attributes
    ):
        return RecordState.WITHDRAWN
    is_heading = record.place is IdPlace.COLUMN and record.title and not record.text
    if is_heading or any(_is_informative(name, document[v]) for name, v in record.attributes):
        return RecordState.INFORMATIVE
    if record.label.style is not Style.TAG and not record.obliges and _defines(record, document):
        return RecordState.INFORMATIVE
    return RecordState.LISTED if record.text else RecordState.EMPTY


def of_other_kinds(records: Sequence[PrintedRecord], document: Document) -> list[PrintedRecord]:
    """Return the risks, tests and the like, which a tracker numbers along with its requirements.

    Their type says so, or another type is called a requirement; and few of theirs have a duty."""
    kinds = defaultdict(list)
    for record in records:
        for name, value in record.attributes:
            if WORDS.phrases("statements.kind_names").search(name):
                kinds[name, document[value]].append(record)
    telling = {name for name, kind in kinds if REQUIREMENT_NAME.search(kind)}
    return [
        record
        for (name, kind), members in kinds.items()
        if _OTHER_KIND.fullmatch(kind) or (name in telling and not REQUIREMENT_NAME.search(kind))
        if 2 * sum(member.is_firm for member in members) < len(members)
        for record in members
        if not record.is_firm
    ]


def _defines(record: PrintedRecord, document: Document) -> bool:
    return any(_QUOTED_DEFINITION.match(document[span]) for span in record.text[:1])


def _marks_withdrawal(text: str) -> bool:
    is_brief = text.count(" ") < _LONGEST_STUB and not OBLIGATION.search(text)
    if is_brief and _SAYS_WHY_GONE.match(text):
        return True
    return bool(STUB.fullmatch(text) or _MARKED_WITHDRAWN.search(text))


def _is_withdrawn_status(name: str, value: str) -> bool:
    is_status = WORDS.phrases("statements.status_names").search(name) is not None
    return (
        re.match(rf"\W*{_WITHDRAWN}\b", value if is_status else name, re.I) is not None
        and (is_status or " " not in name)
        and not WORDS.regex("statements.denials").fullmatch(value)
    )


def _is_informative(name: str, value: str) -> bool:
    is_kind = not name or WORDS.phrases("statements.kind_names").search(name) is not None
    return is_kind and WORDS.regex("statements.informative_kinds").fullmatch(value) is not None


def leads_in(text: str) -> bool:
    return _COLON.search(text, max(len(text) - 12, 0)) is not None
