"""Find where a document prints an example, and the other ids that are printed like its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from factmine_extract.statements.labels import Label, Style, cell_label
from factmine_extract.statements.records.hints import Example, Hints
from factmine_ingest.bulk.matching import compile_regex
from factmine_ingest.document import Document, Span

_NEAR, _FARTHEST_ID = 200, 3000
"""Distances in characters from an id to its text."""
_LONGEST_TEXT = 20_000


@dataclass(frozen=True, slots=True)
class Lesson:
    """An example, as found in a document."""

    label: Label
    printed: Span
    """The place where its id is printed."""
    text: Span


def label_of(example: Example) -> Label:
    printed = example.label.strip("[]<>{} ")
    label = cell_label(printed)
    return label if label and label.style is not Style.COUNTER else Label(printed, Style.TAG)


def lesson_of(example: Example, document: Document) -> Lesson | None:
    """Find the first place at which an example's words stand near its id, if there is one."""
    label = label_of(example)
    ids = printings(label, document)
    for flags in (re.NOFLAG, re.IGNORECASE) if ids else ():
        ending = worded(example.last or example.first, flags)
        texts = [
            Span(first.start(), last.end())
            for first in worded(example.first, flags).finditer(document.text)
            if any(abs(first.start() - id_span.start) < _LONGEST_TEXT for id_span in ids)
            and (last := _end_after(first, ending, document.text))
        ]
        pairs = [
            (text.contains(id_span), distance // _NEAR, id_span, distance, -text.start, text)
            for text in texts
            for id_span in ids
            if (distance := max(text.start - id_span.end, id_span.start - text.end, 0))
            < _FARTHEST_ID
        ]
        if pairs:
            _, _, printed, _, _, text = min(pairs)
            return Lesson(label, printed, text)
    return None


def printings(label: Label, document: Document) -> list[Span]:
    spaced = r" ?".join(map(re.escape, label.text.replace(" ", "")))
    found = re.finditer(rf"(?<![\w.]){spaced}(?![-.]?\w)", document.text)
    return [Span(*match.span()) for match in found]


def worded(words: str, flags: re.RegexFlag = re.IGNORECASE) -> re.Pattern[str]:
    """Make a pattern for copied words, whose spaces, quotes and bullets may not be the file's."""
    pattern = r"\W*".join(map(re.escape, re.findall(r"\w+", words)))
    return re.compile(rf"(?<!\w){pattern}(?!\w)[^\w\s\[(]*", flags)


def _end_after(first: re.Match[str], ending: re.Pattern[str], text: str) -> re.Match[str] | None:
    found = ending.finditer(text, first.start(), first.start() + _LONGEST_TEXT)
    return next((last for last in found if last.end() >= first.end()), None)


class ToldIds:
    """The ids that fit the user's pattern, or are like the id of an example."""

    def __init__(self, hints: Hints) -> None:
        labels = [label for label in map(label_of, hints.examples) if label.style is Style.TAG]
        self._given = compile_regex(hints.id_pattern) if hints.id_pattern else None
        patterns: Sequence[str] = [*filter(None, [hints.id_pattern]), *map(_pattern_of, labels)]
        self._any = compile_regex("|".join(f"(?:{p})" for p in patterns)) if patterns else None

    def fits_pattern(self, label: Label) -> bool | None:
        """Whether the label fits the user's pattern, or None if no pattern was given."""
        return bool(self._given.fullmatch(label.text.encode())) if self._given else None

    def within(self, text: str) -> Iterator[tuple[Label, int, int]]:
        if self._any is None:
            return
        encoded = text.encode(errors="replace")
        for found in self._any.finditer(encoded):
            start, end = (len(encoded[:at].decode(errors="ignore")) for at in found.span())
            beside = text[max(start - 1, 0) : start] + text[end : end + 1]
            if end > start and not any(map(str.isalnum, beside)):
                yield Label(text[start:end], Style.TAG), start, end


def _pattern_of(label: Label) -> str:
    parts = re.split(r"\d+(?:[-.]\d+)*[a-z]?", label.text)
    return r"\d+(?:[-.]\d+)*[a-z]?".join(re.sub(r"([!-/:-@[-^`{-~])", r"\\\1", p) for p in parts)
