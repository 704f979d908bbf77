"""Every stretch of a document that could be the label of a value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from factmine_extract.values.fragments import Fragment, Fragments
from factmine_extract.values.label_parts import which_in, without_which
from factmine_extract.values.label_units import BRACKET, TRAILING_UNIT, UNIT_ALONE, unit_in
from factmine_extract.values.label_words import NOUNS, name_of
from factmine_extract.values.stated import ValueLabel
from factmine_ingest.document import Kind, Span
from factmine_ingest.markers import ends_sentence

_MOST_WORDS = 9
_COUNTER = re.compile(
    r"(?:\(?\d{1,2}(?:\.\d{1,2})*[a-zA-Z]?[.)]?|\(?[a-z][.)]?|\(?[A-Z][.)]|•) (?=[^\W\d])"
)
_COLON = re.compile(r" ?(?::(?!//)(?:(?<!\d:)|(?!\d))|(?<= )=(?= ))\s*")
_RUN_IN = re.compile(r"([^\W\d][^.]{2,60}?)(?:\. (?=[A-Z(])| [-–—] )")
_BEFORE_FIGURE = re.compile(
    r"([^\W\d][^\d☐☒$€£]*?),? (?=[-−+±≤≥<>~$€£☐☒]|\d|(?-i:[A-Z]+-?\d|USD |EUR ))"
)
_CAPITALS = re.compile(r"([A-Z][A-Z #&/.-]{3,}) (?=[A-Z][a-z])")
_TICK = re.compile(r"([☐☒☑]) ?([^☐☒☑]*[^☐☒☑\s])")


@dataclass(frozen=True, slots=True, eq=False)
class LabelCandidate:
    span: Span
    fragment: Fragment
    name: ValueLabel
    """Its readings: with and without its brackets, and an acronym in brackets by itself."""
    unit: Span | None
    rest: Span | None = None
    """What follows it in its own fragment."""
    marked: bool = False
    """A colon shows it to be a label."""


def find_label_candidates(fragments: Fragments) -> list[LabelCandidate]:
    text = fragments.document.text
    return [
        _candidate(text, span, fragment, rest, marked)
        for fragment in fragments.all
        for span, rest, marked in _stretches(fragment, fragments)
        if 0 < len(BRACKET.sub("", text[span.start : span.end]).split()) <= _MOST_WORDS
    ]


def _candidate(
    text: str, span: Span, fragment: Fragment, rest: Span | None, marked: bool
) -> LabelCandidate:
    words = TRAILING_UNIT.sub("", text[span.start : span.end])
    spellings = [words]
    if asides := BRACKET.findall(words):
        is_plain = all(a.isupper() or UNIT_ALONE.fullmatch(a) or a.count(" ") > 1 for a in asides)
        spellings = [BRACKET.sub("", words)] if is_plain else [words]
        spellings += [aside for aside in asides if aside.isupper() and len(aside) > 2]
    which = which_in(spellings[0])
    bare = (name_of(without_which(spelling)) for spelling in spellings)
    names = tuple(name for name in bare if name.senses)
    name = ValueLabel(names, which=which, is_limit=which in ("min", "max"))
    name = name if names else ValueLabel(tuple(map(name_of, spellings)))
    return LabelCandidate(span, fragment, name, unit_in(text, span), rest, marked)


def _stretches(
    fragment: Fragment, fragments: Fragments
) -> Iterator[tuple[Span, Span | None, bool]]:
    text, end = fragments.document.text, fragment.span.end
    counter = _COUNTER.match(text, fragment.span.start, end)
    start = counter.end() if counter else fragment.span.start
    for tick in _TICK.finditer(text, start, end):
        yield Span(*tick.span(2)), Span(*tick.span(1)), False
    if colons := list(_COLON.finditer(text, start, end)):
        yield from _before_colons(text, start, end, colons)
    elif not _continues_sentence(fragment, fragments):
        yield Span(start, end), None, False
        yield from _wrapped(fragment, fragments, start)
        for pattern in (_RUN_IN, _BEFORE_FIGURE, _CAPITALS):
            if found := pattern.match(text, start, end):
                yield Span(*found.span(1)), Span(found.end(), end), False


def _before_colons(
    text: str, start: int, end: int, colons: list[re.Match[str]]
) -> Iterator[tuple[Span, Span | None, bool]]:
    """A line may hold several pairs, and then each value ends where the next label starts."""
    starts = [start] + [
        _label_start(text, before.end(), colon.start()) for before, colon in pairwise(colons)
    ]
    for index, colon in enumerate(colons):
        # In "Title: Pumps: a guide", the second colon belongs to the value.
        later = (s for s, c in zip(starts, colons, strict=True) if colon.end() <= s < c.start())
        stop = next(later, end)
        rest = Span(colon.end(), stop) if colon.end() < end else None
        yield Span(starts[index], colon.start()), rest, True


def _label_start(text: str, start: int, colon: int) -> int:
    """Return the start of a label that follows a value on its line, or `colon` if none does."""
    words = list(re.finditer(r"\S+", text[start:colon]))
    for count in range(1, min(len(words), 4)):
        before, first = words[-count - 1][0], words[-count]
        is_value = any(map(str.isdigit, before)) or UNIT_ALONE.fullmatch(before)
        if first[0][0].isupper() and (is_value or before.endswith((",", ";", ".", "_", "|"))):
            return start + first.start()
    if (
        0 < len(words) < 4
        and words[0][0][0].isupper()
        and not text[colon + 2 : colon + 3].isalpha()
    ):
        return start
    known = 0
    while known < min(len(words), 3) and NOUNS.issuperset(name_of(words[-known - 1][0]).words):
        known += 1
    return start + words[-known].start() if known else colon


def _wrapped(
    fragment: Fragment, fragments: Fragments, start: int
) -> Iterator[tuple[Span, None, bool]]:
    cell = fragments.in_cell(fragment.cell)
    if fragment is cell[0] and fragment.block.kind is not Kind.PARAGRAPH:
        for last in cell[1:3]:
            yield (
                Span(start, last.span.end - last.text.endswith(":")),
                None,
                last.text.endswith(":"),
            )


def _continues_sentence(fragment: Fragment, fragments: Fragments) -> bool:
    before = fragments.following(fragment, -1)
    if before is None or before.cell != fragment.cell or ends_sentence(before.text):
        return False
    return len(before.text) > 50 or fragment.text[0].islower()
