"""Say what kinds of edit turn one text into another."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from enum import StrEnum
from functools import cache
from typing import Literal

from factmine_extract.text.comparing import has_same_figure
from factmine_extract.text.languages import WORDS, Language
from factmine_extract.text.modality import find_modals
from factmine_extract.text.negation import find_negations
from factmine_extract.text.quantities import find_values
from factmine_extract.text.tokens import tokens
from factmine_extract.text.value import Value
from factmine_facts.gate.fingerprint import fingerprint, plain_style


class Edit(StrEnum):
    """The weightiest first."""

    QUANTITY = "quantity"
    UNIT = "unit"
    MODALITY = "modality"
    NEGATION = "negation"
    CONDITION = "condition"
    WORDING = "wording"
    EDITORIAL = "editorial"


Piece = tuple[Literal["same", "removed", "added"], str]
Swap = tuple[str, str]
_PAUSES = re.compile(r"""[,;:.'"()\[\]\s]|(?<=\s)-(?=\s)""")
_FIGURE = "¤"


def edits_between(old: str, new: str, language: Language) -> list[tuple[Edit, str, str]]:
    """Return at least one edit for two texts that differ, each with its old and new words."""
    before, after = (_without_references(text, language) for text in (old, new))
    found = _figures(before, after, language) | _force(before, after, language)
    edits = [(edit, *found[edit]) for edit in Edit if edit in found]
    if edits:
        return edits
    rest = word_diff(_without_figures(before, language), _without_figures(after, language))[1]
    edit = Edit.EDITORIAL if all(_is_editorial(*swap) for swap in rest) else Edit.WORDING
    return [(edit, *swap) for swap in word_diff(old, new)[1] or [(old, new)]]


def word_diff(old: str, new: str) -> tuple[tuple[Piece, ...], list[Swap]]:
    """Return the pieces of both texts in order, and what replaced what, for people to read."""
    pieces: list[Piece] = []
    swaps = []
    for is_same, _, before, after in _stretches(old, new):
        if is_same:
            pieces.append(("same", after))
        else:
            pieces += [("removed", before), ("added", after)]
            swaps.append((before, after))
    return tuple(piece for piece in pieces if piece[1]), swaps


def changed_spans(text: str, other: str) -> list[tuple[int, int]]:
    """Return the start and end of each stretch of `text` that `other` lacks."""
    return [
        (start, start + len(stretch))
        for is_same, start, stretch, _ in _stretches(text, other)
        if stretch and not is_same
    ]


def _stretches(old: str, new: str) -> Iterator[tuple[bool, int, str, str]]:
    """Yield, for each stretch, whether it is the same, its start in `old`, and both wordings."""
    texts, sides = (old, new), (tokens(old), tokens(new))
    keys = [[plain_style(token.text) for token in side] for side in sides]

    def stretch(side: int, start: int, end: int) -> str:
        run = sides[side][start:end]
        return texts[side][run[0].start : run[-1].end] if run else ""

    matcher = SequenceMatcher(None, keys[0], keys[1], autojunk=len(keys[0]) > 1000)
    for tag, a, b, c, d in matcher.get_opcodes():
        before, after = stretch(0, a, b), stretch(1, c, d)
        is_last = b == len(keys[0]) and d == len(keys[1])
        around = [
            stretch(side, max(start - 1, 0), end + 1) + ("" if is_last else "|")
            for side, start, end in ((0, a, b), (1, c, d))
        ]
        is_recased = before[1:] == after[1:] != "" and before[1:].islower() and len(before) > 2
        is_recased = is_recased and before[0].lower() == after[0].lower()
        is_same = tag == "equal" or is_recased or fingerprint(around[0]) == fingerprint(around[1])
        yield is_same, sides[0][a].start if before else 0, before, after


@cache
def _reference() -> re.Pattern[str]:
    return re.compile(
        rf"(?:\b{WORDS.pattern('comparing.references')} |§ ?)"
        r"\(?[A-Z]{0,4}[-.]?\d+(?:\.\d+)*[a-z]?\)?"
        rf"(?:(?:,| {WORDS.pattern('comparing.reference_joiners')}) \d+(?:\.\d+)+)*"
        rf"|\b{WORDS.pattern('comparing.lettered_references')} [A-Z]\b"
        r"|\[\d{1,3}(?:, ?\d{1,3})*\]|(?<=[^\W\d]{3}|[^\d]{2}[.,)\]])[⁰¹²³⁴-⁹]+",
        re.IGNORECASE,
    )


def _without_references(text: str, language: Language) -> str:
    """Drop cross-references. A figure with a unit is none, as in "cross section 4 mm²"."""
    measured = [value.span for value in find_values(text, language) if value.unit]

    def dropped(match: re.Match[str]) -> str:
        is_measure = any(s.start < match.end() and match.start() < s.end for s in measured)
        return match[0] if is_measure else " "

    return _reference().sub(dropped, text)


def _values(text: str, language: Language) -> list[Value]:
    articles = WORDS.words("comparing.one")
    found = find_values(text, language)
    return [v for v in found if text[v.span.start : v.span.end].lower() not in articles]


def _without_figures(text: str, language: Language) -> str:
    for value in reversed(_values(text, language)):
        text = text[: value.span.start] + _FIGURE + text[value.span.end :]
    return text


def _figures(old: str, new: str, language: Language) -> dict[Edit, Swap]:
    both = _values(old, language), _values(new, language)
    olds, news = _unequal(*both, about=old)
    if olds or news:
        is_unit = [v.value for v in olds] == [v.value for v in news] and (
            olds[0].unit != news[0].unit
        )
        return {Edit.UNIT if is_unit else Edit.QUANTITY: (_spell(old, olds), _spell(new, news))}
    bounds = [[value.bound or "=" for value in values] for values in both]
    others = [_other_numbers(_without_figures(text, language)) for text in (old, new)]
    for before, after in (bounds, others):
        if before != after:
            return {Edit.QUANTITY: _differing(list(before), list(after))}
    return {}


def _spell(text: str, values: list[Value]) -> str:
    return ", ".join(text[value.span.start : value.span.end] for value in values)


def _unequal(old: list[Value], new: list[Value], about: str) -> tuple[list[Value], list[Value]]:
    """Return the values that differ. Order counts, so two that trade places have changed."""

    def is_same(first: Value, second: Value) -> bool:
        return has_same_figure(first, second, about)

    if len(old) == len(new):
        pairs = [(a, b) for a, b in zip(old, new, strict=True) if not is_same(a, b)]
        return [a for a, _ in pairs], [b for _, b in pairs]
    return (
        [a for a in old if not any(is_same(a, b) for b in new)],
        [b for b in new if not any(is_same(a, b) for a in old)],
    )


def _other_numbers(text: str) -> list[str]:
    """Return numbers such as times and versions, but not those within names and addresses."""
    plain = re.sub(r"\S*(?:://|[^\W\d]-?\d)\S*", " ", text)
    return [token.text for token in tokens(plain) if token.is_number]


def _force(old: str, new: str, language: Language) -> dict[Edit, Swap]:
    edits = {}
    texts = old, new
    modals = [find_modals(text, language) for text in texts]
    negations = [[t[n.start : n.end] for n in find_negations(t, language)] for t in texts]
    spelled = [[t[m.start : m.end] for m in side] for t, side in zip(texts, modals, strict=True)]
    strengths = [{(m.binds or m.modality, m.capitals) for m in side} for side in modals]
    if strengths[0] != strengths[1]:
        edits[Edit.MODALITY] = _with_counterpart(_differing(*spelled), old, new)
    is_reversed = not edits and {m.modality for m in modals[0]} != {m.modality for m in modals[1]}
    if len(negations[0]) != len(negations[1]) or is_reversed:
        edits[Edit.NEGATION] = _differing(*(spelled if spelled[0] != spelled[1] else negations))
    conditions = [_conditions(text) for text in texts]
    plain = [_without_figures(" ".join(side), language) for side in conditions]
    if not all(_is_editorial(*swap) for swap in word_diff(*plain)[1]):
        edits[Edit.CONDITION] = _differing(*conditions)
    return edits


def _with_counterpart(swap: Swap, old: str, new: str) -> Swap:
    """A modal may take the place of a word that is none, as "Must" does of the priority "Could"."""
    if all(swap):
        return swap
    side = 0 if swap[0] else 1
    return next((pair for pair in word_diff(old, new)[1] if pair[side] == swap[side]), swap)


def _conditions(text: str) -> list[str]:
    starts = (found.start() for found in WORDS.phrases("comparing.qualifiers").finditer(text))
    return [re.split(r"[,;.]\s|\.$", text[start:])[0] for start in starts]


def _is_editorial(before: str, after: str) -> bool:
    sides = [_PAUSES.sub("", text) for text in (before, after)]
    if {side.lower() for side in sides} == WORDS.words("comparing.equal_modals"):
        return True
    fillers = WORDS.words("comparing.fillers")
    if all(not side or side in fillers or (side[1:] and side.lower() in fillers) for side in sides):
        return True
    if any(len(side) < 4 or not side[1:].islower() for side in sides):
        return False
    for pattern, spelling in WORDS.table("comparing.spellings").items():
        sides = [re.sub(pattern, spelling, side.lower()) for side in sides]
    return sides[0] == sides[1]


def _differing(old: list[str], new: list[str]) -> Swap:
    gone, added = [x for x in old if x not in new], [x for x in new if x not in old]
    return (
        (", ".join(gone), ", ".join(added)) if gone or added else (", ".join(old), ", ".join(new))
    )
