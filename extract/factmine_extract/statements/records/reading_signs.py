"""What speaks for a reading of ids, and against it."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, pairwise

from factmine_extract.statements.labels import Style, leading_label, names_requirement
from factmine_extract.statements.records.entries import RecordEntry
from factmine_extract.statements.records.hints import ColumnRole
from factmine_extract.statements.records.record import IdPlace, IdSide, PrintedRecord, RecordState
from factmine_extract.statements.records.record_layout import CLOSER
from factmine_extract.statements.records.senses import (
    OTHER_SCHEME,
    REQUIREMENT_NAME,
    Senses,
    is_title_case,
    state_of,
)
from factmine_extract.text.languages import WORDS
from factmine_ingest.document import Document, Kind

Features = dict[str, float]
Scheme = tuple[object, ...]
"""A key shared by the series whose ids have one shape, and stand in one place."""
BySeries = dict[tuple[Scheme, str], list[PrintedRecord]]
ByScheme = dict[Scheme, list[PrintedRecord]]
_TRACING = WORDS.phrases("statements.tracing_titles")
_NUMBERED_NOUN, _LONGEST_NOUN = re.compile(r"\b([A-Z][^\W\d_]+) \d+ $"), 30
_ABOUT_REQUIREMENTS = WORDS.phrases("requirements.about_requirements")
_MOSTLY_FIRM = 0.65
_EXPLAINING = WORDS.regex("statements.explanations")
_LONG_SCHEME, _LEAST_EXPLAINED = 20, 8
_FARTHEST_REASON = 14
"""The most entries between a title and the explanation under it."""


class ReadingSigns:
    def __init__(
        self, sighted: Sequence[PrintedRecord], entries: Sequence[RecordEntry], senses: Senses
    ) -> None:
        self._entries, self._senses, self._document = entries, senses, senses.document
        self._headings = [n for n, e in enumerate(entries) if e.block.kind is Kind.HEADING]
        self._traced = _traced_rows(sighted, senses.document)
        self._defined = {r.label for r in sighted if r.place.side is IdSide.OPENS and not r.obliges}
        self._opening = {r.label for r in sighted if r.place.side is IdSide.OPENS and r.obliges}
        self._chapters = {
            (r.position, r.label.text.partition(".")[0])
            for r in sighted
            if r.label.style is Style.CLAUSE and r.place is IdPlace.COLUMN
        }
        """The rows with a number such as 3.1, each with the chapter that it is in."""
        self._tagged: defaultdict[int, set[str]] = defaultdict(set)
        self._worth: defaultdict[tuple[str, IdSide], float] = defaultdict(float)
        for record in sighted:
            if record.label.style is not Style.TAG or record.is_subject:
                continue
            # One more id with a text outweighs any number more with a duty.
            worth = record.is_statement + record.obliges / len(sighted)
            self._worth[record.label.family, record.place.side] += worth
            if record.obliges:
                self._tagged[record.position].add(record.label.family)

    def outsiders(self, series: BySeries, schemes: ByScheme) -> set[PrintedRecord]:
        """Return the tests, use cases and the like whose ids have the shape of the requirements'.

        Nothing calls them requirements, and they lack the modal that the others have."""
        firm = {scheme: _firm_share(records) for scheme, records in schemes.items()}
        return {
            record
            for (scheme, _), records in series.items()
            if records[0].label.style is Style.TAG and len(records) > 1
            if firm[scheme] > _MOSTLY_FIRM and _firm_share(records) < 1 - _MOSTLY_FIRM
            if not any(r.is_declared or self._is_headed(r) for r in records)
            for record in records
        }

    def _is_headed(self, record: PrintedRecord) -> bool:
        return _ABOUT_REQUIREMENTS.search(self._section_title(record)) is not None

    def shares(self, records: list[PrintedRecord]) -> tuple[int, Features]:
        """Return the number of distinct ids, and the share of them that has each mark."""
        best: dict[tuple[str, int], PrintedRecord] = {}
        for record in records:
            key = self._identity(record)
            best[key] = max(best.get(key, record), record, key=lambda r: r.rank)
        # A sample says as much as all the rows of a long list.
        sample = list(best.values())[:: len(best) // 200 + 1]
        current = [r for r in sample if state_of(r, self._senses) is not RecordState.WITHDRAWN]
        marks = list(map(self._marks, current or sample))
        alike = sum(record.rank == best[self._identity(record)].rank for record in records)
        shares = {name: sum(features[name] for features in marks) / len(marks) for name in marks[0]}
        # Not every row of a table that traces has something to name.
        shares["names_other_requirements"] = min(3 * shares["names_other_requirements"], 1)
        return len(best), shares | {"repeats_ids": 1 - len(best) / alike}

    def _identity(self, record: PrintedRecord) -> tuple[str, int]:
        """Tell ids apart. Those that are set off may start again in each section."""
        restarts = record.is_set_off and record.obliges and record.place.side is not IdSide.CLOSES
        section = bisect_left(self._headings, record.position) if restarts else 0
        return record.label.text, section

    def _marks(self, record: PrintedRecord) -> Features:
        label, side = record.label, record.place.side
        duty = self._document[record.duty] if record.duty else ""
        is_titled = not record.is_statement and is_title_case(duty)
        is_worded = label.style is Style.TAG and not re.search(r"[-_./:]", label.text)
        is_declared = record.is_declared or (
            side is IdSide.FIELD and bool(REQUIREMENT_NAME.search(record.slot))
        )
        return {
            "obliges": record.obliges,
            "binds": record.is_firm,
            "only_permits": record.obliges and not record.is_firm and self._senses.permits(duty),
            "has_an_end_mark": record.is_enclosed or CLOSER.search(duty[-60:]) is not None,
            "states": record.is_statement,
            "has_only_a_title": is_titled,
            "is_declared": is_declared and not is_titled,
            "is_not_set_off": not record.is_set_off and (is_worded or side is IdSide.CLOSES),
            "is_a_name": not names_requirement(label) and self._is_a_name(record),
            "heads_other_ids": self._heads_other_ids(record, duty),
            "follows_its_text": side is IdSide.COLUMN and _follows_its_text(record),
            "leaves_rows": 1 - record.share_of_rows,
            # Beside a tag, a number is that of the paragraph.
            "shares_its_duty": self._has_other_tag(record.duty_position, record)
            * (1 if label.style is Style.TAG else 3),
            "names_other_requirements": record.position in self._traced,
            "is_under_a_trace_title": side is IdSide.COLUMN
            and bool(_TRACING.search(self._section_title(record))),
            "is_under_a_requirements_title": side is IdSide.COLUMN
            and record.is_statement
            and self._is_headed(record),
            "is_cited": self._is_cited(record),
        }

    def _is_a_name(self, record: PrintedRecord) -> bool:
        """Whether it names a thing, as "Mode 2" and "retry-after" do."""
        text = record.label.text
        if " " in text:
            return not record.text or text.rpartition(" ")[0] in self._bound_nouns
        return text.islower() and text[0] != "/" and not any(map(str.isdigit, text))

    @cached_property
    def _bound_nouns(self) -> set[str]:
        """The nouns that are the subject of a duty with their number: "Mode 1 shall"."""
        text = self._document.text
        subjects = (
            _NUMBERED_NOUN.search(text, max(offset - _LONGEST_NOUN, 0), offset)
            for offset in self._senses.duty_offsets
        )
        return {subject[1] for subject in subjects if subject}

    def _section_title(self, record: PrintedRecord) -> str:
        section = bisect_right(self._headings, record.position) - 1
        return self._document[self._entries[self._headings[section]].span] if section >= 0 else ""

    def _has_other_tag(self, position: int, record: PrintedRecord) -> bool:
        """Whether the entry there has a duty under a tag of another family than the record's."""
        return bool(self._tagged.get(position, set()) - {record.label.family})

    def _heads_other_ids(self, record: PrintedRecord, duty: str) -> bool:
        """Whether its duty opens with another id, or it is a title over other ids."""
        side, at = record.place.side, record.duty_position
        other = leading_label(duty) if at != record.position or side is IdSide.COLUMN else None
        if other and other.label != record.label and other.label.style is not Style.COUNTER:
            return True
        below = range(record.position + 1, (at if record.obliges else record.position + 3) + 1)
        is_title = side is IdSide.OPENS and not record.text
        chapter = record.label.text.partition(" ")[2]
        return is_title and any(
            self._has_other_tag(position, record) or (position, chapter) in self._chapters
            for position in below
        )

    def _is_cited(self, record: PrintedRecord) -> bool:
        """Whether it refers to an id that opens an entry elsewhere."""
        label, side = record.label, record.place.side
        if side is IdSide.CLOSES:
            return label in self._defined
        return side is IdSide.FIELD and label in self._opening and not self._is_named(record)

    def _is_named(self, record: PrintedRecord) -> bool:
        is_for_ids = self._senses.role_of(record.slot) is ColumnRole.ID
        return is_for_ids or REQUIREMENT_NAME.search(record.slot) is not None

    def of_scheme(self, records: list[PrintedRecord]) -> Features:
        size = len(set(map(self._identity, records)))
        duties = self._senses.duty_offsets
        start, end = records[0].start, records[-1].end
        within = bisect_right(duties, end) - bisect_left(duties, start)
        following = (self._entries[min(r.position + 1, len(self._entries) - 1)] for r in records)
        parts = Counter(zip((r.place for r in records), (e.name for e in following), strict=True))
        firm = sum(record.is_firm for record in records)
        is_long = min(math.log(size) / math.log(_LONG_SCHEME), 1)
        return {
            "is_long": is_long,
            "explains_the_duties": is_long * min(2 * firm / max(len(duties), 1), 1),
            "is_few_among_duties": (1 - is_long) * max(1 - 3 * size / max(len(duties), 1), 0),
            "leaves_duties": max(1 - 3 * size / max(within, 1), 0),
            "has_like_parts": max(parts.values()) / len(records),
        }

    def _are_explained(self, records: list[PrintedRecord]) -> bool:
        """Whether most are laid out as in a catalogue: a title, a brief text, and its reasons."""
        explained = self._explained_titles
        count = sum(record.position in explained for record in records)
        return len(explained) >= _LEAST_EXPLAINED and 2 * count > len(records)

    @cached_property
    def _explained_titles(self) -> set[int]:
        """The headings whose text is soon followed by the most usual kind of explanation."""
        under: defaultdict[str, set[int]] = defaultdict(set)
        for heading in self._headings:
            for at in range(heading + 1, min(heading + _FARTHEST_REASON, len(self._entries))):
                entry = self._entries[at]
                if entry.is_aside and _EXPLAINING.fullmatch(entry.name) and at > heading + 1:
                    under[entry.name].add(heading)
                if entry.is_aside or entry.block.kind is Kind.HEADING:
                    break
        return max(under.values(), key=len, default=set())

    def of_series(self, records: list[PrintedRecord]) -> Features:
        first, senses = records[0], self._senses
        label, side = first.label, first.place.side
        rival = {IdSide.OPENS: IdSide.CLOSES, IdSide.CLOSES: IdSide.OPENS}.get(side, side)
        return {
            "bias": 1,
            # A database gives its ids in the order of writing, so a long series may have any.
            "is_out_of_order": len(records) < _LONG_SCHEME
            and _disorder(r.label.text for r in records),
            "names_requirements": names_requirement(label),
            "is_named_for_ids": senses.role_of(first.slot) is ColumnRole.ID,
            "is_named_for_others": bool(OTHER_SCHEME.search(first.slot)),
            "is_in_a_nameless_field": side is IdSide.FIELD and not self._is_named(first),
            "is_in_a_column": side is IdSide.COLUMN,
            "closes": side is IdSide.CLOSES,
            "is_a_subject": first.is_subject,
            "is_a_joined_code": label.style is Style.TAG
            and re.search(r"[A-Z][-_.]\d", label.text, re.IGNORECASE) is not None,
            "is_a_clause": label.style is Style.CLAUSE,
            "is_a_section_number": first.numbers_a_title and not self._are_explained(records),
            "is_a_counter": label.style is Style.COUNTER,
            "fits_the_other_side": self._worth[label.family, rival]
            > self._worth[label.family, side] + 1e-9,
        }


def _firm_share(records: list[PrintedRecord]) -> float:
    return len({r.label for r in records if r.is_firm}) / len({r.label for r in records})


def _traced_rows(sighted: Sequence[PrintedRecord], document: Document) -> set[int]:
    """Find the rows that set their id beside that of a requirement which stands elsewhere."""
    ids = [r for r in sighted if r.label.style is not Style.COUNTER and not r.is_subject]
    rows = {r.position: r for r in reversed(ids) if r.place is IdPlace.COLUMN}
    defining = chain((r for r in ids if r.place is not IdPlace.COLUMN), reversed(rows.values()))
    defined = {r.label.text: r for r in reversed(list(defining)) if r.obliges}
    return {
        position
        for position, row in rows.items()
        for name, cell in row.attributes
        if not OTHER_SCHEME.search(name)
        and (other := defined.get(re.split(r"[\n,;\]]| (?=\D)", document[cell].lstrip("["))[0]))
        and other.position != position
        and other.label.family != row.label.family
        # Another standard's clause numbers are those of this one's rows by chance.
        and (other.label.style is Style.TAG or other.label.style is not row.label.style)
    }


def _follows_its_text(row: PrintedRecord) -> bool:
    return bool(row.id_cell and row.text and row.id_cell.start > row.text[0].start)


def _disorder(labels: Iterable[str]) -> float:
    """Measure how often the numbers step back, other than to the start of a count."""
    numbers = [[int(n[-9:]) for n in re.findall(r"\d+", label)] for label in labels]
    back = sum(b < a and b[-1:] > [1] for a, b in pairwise(numbers))
    return min(2 * back / len(numbers), 1)
