"""Let the readings of a document's ids compete for its text."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from statistics import median_high

from factmine_extract.statements.labels import Style, names_requirement, unpadded
from factmine_extract.statements.records.examples import Lesson, label_of
from factmine_extract.statements.records.hints import ColumnRole
from factmine_extract.statements.records.id_readings import IdReading
from factmine_extract.statements.records.reading_signs import Features, Scheme
from factmine_extract.statements.records.record import IdSide, PrintedRecord, Series
from factmine_extract.statements.records.senses import Senses
from factmine_ingest.document import Span

WEIGHTS_FILE = "id_weights.json"
"""The file that benchmarks/fit_requirements.py writes."""
_TOLD, _LIKE_TOLD = 100, 3
"""What a hint from the user adds to a score, which is the logarithm of the odds."""
_TRACES = "names_other_requirements", "is_under_a_trace_title", "is_named_for_others"
_CLOSE = 1.0
_LONG_SCHEME = 8


@cache
def weights() -> Features:
    loaded: Features = json.loads((files(__package__) / WEIGHTS_FILE).read_bytes())
    return loaded


def score_of(features: Features) -> float:
    return sum(weights()[name] * value for name, value in features.items())


class Competition:
    """The best reading takes its text first. A later one wins if it is likely and its text free."""

    def __init__(self, readings: Sequence[IdReading], senses: Senses) -> None:
        self._senses = senses
        self._owners: defaultdict[int, list[tuple[Span, Series]]] = defaultdict(list)
        self._families: set[str] = set()
        self._labels: set[str] = set()
        self._won: Counter[Scheme] = Counter()
        """The number of tags that each scheme has won."""
        self._taught = {_taught_by(lesson, readings) for lesson in senses.lessons} - {None}
        told = {reading: self._told(reading) for reading in readings}
        scores = {reading: score_of(reading.features) + told[reading] for reading in readings}
        # A scheme enters as a whole, or each of its short series could lose to a stray rival.
        totals: defaultdict[Scheme, list[float]] = defaultdict(list)
        for reading, score in scores.items():
            totals[reading.scheme] += [score] * len(reading.records)
        usual = {scheme: median_high(values) for scheme, values in totals.items()}
        self.ranked = sorted(
            readings, key=lambda r: (-(told[r] >= _TOLD), -usual[r.scheme], -scores[r])
        )
        """The readings, best first. Their records now have a series, which binds if it won."""
        for reading in self.ranked:
            reading.features |= self._among_winners(reading)
            self._enter(reading, score_of(reading.features) + told[reading])

    def _told(self, reading: IdReading) -> float:
        senses, first = self._senses, reading.records[0]
        fitting = [senses.told_ids.fits_pattern(record.label) for record in reading.records]
        if fitting[0] is not None and 2 * fitting.count(True) < len(fitting):
            return -_TOLD
        role = senses.hints.role_of(first.slot) if first.slot else None
        if reading in self._taught or role is ColumnRole.ID:
            return 2 * _TOLD
        if role or (first.is_subject and not fitting[0]):
            return -_TOLD if role else 0
        if self._taught:
            alike = any(taught and taught.scheme == reading.scheme for taught in self._taught)
            return _LIKE_TOLD * alike
        has_text = ColumnRole.TEXT in map(senses.hints.role_of, first.columns)
        families = {label_of(example).family for example in senses.hints.examples}
        is_like_example = first.label.style is Style.TAG and first.label.family in families
        return _TOLD if fitting[0] or has_text else _LIKE_TOLD * is_like_example

    def _among_winners(self, reading: IdReading) -> Features:
        label = reading.records[0].label
        is_kin = label.style is Style.TAG and label.family in self._families
        is_minor = max(self._won.values(), default=0) >= _LONG_SCHEME and (
            label.style is not Style.TAG or reading.scheme_size < _LONG_SCHEME
        )
        fresh = [r for r in reading.records if unpadded(r.label.text) not in self._labels]
        new = sum(record.is_statement for record in fresh)
        parts = sum(not self._labels.isdisjoint(_forerunners(record)) for record in fresh)
        # "R-3" may as well be a risk.
        is_named = names_requirement(label) and any(record.is_firm for record in reading.records)
        return {
            "extends_winning_ids": (label.style is Style.TAG) * parts / len(reading.records),
            "joins_a_winner": is_kin * new / len(reading.records),
            "joins_a_winning_scheme": (self._won[reading.scheme] >= _LONG_SCHEME)
            * reading.features["binds"],
            "is_beside_a_long_scheme": is_minor and not (is_kin or is_named),
        }

    def _enter(self, reading: IdReading, score: float) -> None:
        records, label = reading.records, reading.records[0].label
        owners = [self._owner_of(record) for record in records]
        taken = Counter(filter(None, owners))
        is_free = 2 * taken.total() <= len(records)
        series = Series(score, binds=score > 0 and is_free, is_told=score > _TOLD / 2)
        is_traced = max(reading.features[name] for name in _TRACES) > 0.5
        series.quotes = is_traced and not series.binds and records[0].place.side is IdSide.COLUMN
        if score > 0 and not is_free and label.style is Style.TAG:
            self._note_rival(records, score, taken)
        for record, owner in zip(records, owners, strict=True):
            record.series = None if owner else series
            if series.binds and not owner:
                series.size += 1
                for position, span in _claims(record):
                    self._owners[position].append((span, series))
                self._labels.add(unpadded(record.label.text))
        if series.binds and label.style is Style.TAG:
            self._families |= {label.family} if score > _CLOSE else set()
            self._won[reading.scheme] += series.size

    def _note_rival(
        self, records: list[PrintedRecord], score: float, taken: Counter[Series]
    ) -> None:
        """Mark the winner of their text if they score nearly as well, and give it other ids."""
        winner, count = taken.most_common(1)[0]
        is_other = not self._labels.issuperset(unpadded(record.label.text) for record in records)
        if winner.score - score < _CLOSE and 2 * count > winner.size and is_other:
            winner.rival = records[0]

    def _owner_of(self, record: PrintedRecord) -> Series | None:
        for position, span in _claims(record):
            for other, series in self._owners.get(position, ()):
                if span.overlaps(other):
                    return series
        return None


def _forerunners(record: PrintedRecord) -> Iterator[str]:
    """Yield the ids that the record's id extends and, if it has a duty, the id before it."""
    label = unpadded(record.label.text)
    yield from (label[:at] for at, mark in enumerate(label) if mark == ".")
    if record.is_firm:
        yield re.sub(r"\d{1,9}$", lambda number: str(int(number[0]) - 1), label)


def _claims(record: PrintedRecord) -> list[tuple[int, Span]]:
    """Return the entry and span of a record's id and duty.

    A closing id also claims the next entry, in which it may stand."""
    extent = Span(record.start, record.end)
    claims = [(record.position, extent), (record.duty_position, record.duty or extent)]
    return (
        [*claims, (record.position + 1, extent)] if record.place.side is IdSide.CLOSES else claims
    )


def _taught_by(lesson: Lesson, readings: Sequence[IdReading]) -> IdReading | None:
    """Return the reading that best ties the example's id to the example's text."""
    is_after = lesson.printed.start > lesson.text.start
    fitting = {
        reading: (
            bool(record.duty and record.duty.overlaps(lesson.text)),
            (record.place.side is IdSide.CLOSES) == is_after,
            score_of(reading.features),
        )
        for reading in readings
        for record in reading.records
        if record.label == lesson.label and record.holds(lesson.printed)
    }
    return max(fitting, key=fitting.__getitem__, default=None)
