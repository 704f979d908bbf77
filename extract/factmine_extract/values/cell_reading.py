"""Read a cell whole: its ratings, what restates them, their conditions, and what is left over."""

import re
import unicodedata
from dataclasses import dataclass

from factmine_extract.text.bounds import find_bound
from factmine_extract.text.comparing import is_restated
from factmine_extract.text.languages import WORDS
from factmine_extract.text.signs import plain_signs
from factmine_extract.text.value import Value
from factmine_extract.values.label_parts import NOTE_MARK, which_in
from factmine_extract.values.typed_reading import STANDARD
from factmine_ingest.characters import SHOWN_AS
from factmine_ingest.document import Span

_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]"
_BETWEEN = re.compile(
    rf"(?: ?(?:{_BRACKETED}))*\s*(?:[/,;x×–-]|{WORDS.pattern('fields.between_values')})?\s*"
    r"(?:[AD]C:? ?)?[<>≤≥]? ?"
)
_RESTATING = re.compile(r" ?[(\[] ?[<>≤≥~]? ?")
_REMARK = re.compile(
    rf"{_BRACKETED}|(?:@|\b{WORDS.pattern('parameters.before_condition')} )[^()\[\]\n;/]*"
)
_CURRENT = re.compile(r"(?i)(?<![a-uw-z])([AD]C)(?![a-z])")
_NEXT_PAIR = re.compile(r"(?<= {2})[A-Z][A-Za-z. ]{3,}: .*")
"""Another label and its value, after the blanks that stand for the fact's own."""
_TELLING_SIGNS = ("Sm", "Sc", "Nd", "No")
"""Unicode's categories of mathematical signs, currencies and figures."""


@dataclass(frozen=True, slots=True)
class CellRating:
    value: Value
    restated: tuple[Value, ...]
    """The same value in other units."""
    condition: str | None


def ratings_in(text: str, cell: Span, values: list[Value], about: str) -> list[CellRating]:
    """Return the first of a cell's `values`, and each that stands beside it as an alternative."""
    groups = [[values[0]]]
    for value in values[1:]:
        last = groups[-1]
        between = plain_signs(text[last[-1].span.end : value.span.start])
        is_beside = _BETWEEN.fullmatch(between) or _RESTATING.fullmatch(between)
        if is_beside and is_restated(last[0], value, about) and _differ_in_unit(last[0], value):
            last.append(value)
        elif _BETWEEN.fullmatch(plain_signs(text[last[0].span.end : value.span.start])):
            groups.append([value])
    ends = [*(group[0].span.start for group in groups[1:]), cell.end]
    return [
        CellRating(first, tuple(rest), _condition(text, first, rest, end, len(groups) > 1))
        for (first, *rest), end in zip(groups, ends, strict=True)
    ]


def left_over(text: str, cell: Span, used: list[Value], condition: str) -> str:
    """Return the figures, signs and bounds of a cell that a fact does not account for."""
    rest = text[cell.start : cell.end]
    bounds = (find_bound(text, value.span, cell) for value in used)
    for span in (*(value.span for value in used), *(found[1] for found in bounds if found)):
        start, end = span.start - cell.start, span.end - cell.start
        rest = rest[:start] + " " * (end - start) + rest[end:]
    rest = _NEXT_PAIR.sub("", rest.partition(SHOWN_AS)[0])
    rest = _REMARK.sub(
        lambda remark: " " if _spaced(remark[0]).strip("()[]") in condition else remark[0], rest
    )
    words = plain_signs(STANDARD.sub(" ", NOTE_MARK.sub(" ", rest))).split()
    return " ".join(word for word in words if which_in(word) in ("min", "max") or _tells(word))


def _tells(word: str) -> bool:
    return any(unicodedata.category(sign) in _TELLING_SIGNS and sign not in "|=" for sign in word)


def _differ_in_unit(first: Value, second: Value) -> bool:
    return (first.printed_unit or first.unit) != (second.printed_unit or second.unit)


def _condition(
    text: str, value: Value, restated: list[Value], end: int, has_rivals: bool
) -> str | None:
    """Return a value's remarks that have a figure, and its AC or DC if it has rivals."""
    remarks = [
        _spaced(remark[0]).strip("()[]")
        for remark in _REMARK.finditer(text, value.span.end, end)
        if any(map(str.isdigit, NOTE_MARK.sub("", remark[0])))
        and not remark[0].startswith(SHOWN_AS)
        and not any(Span(*remark.span()).contains(other.span) for other in restated)
        and not _is_lone_figure(remark[0])
    ]
    starts = value.span.start, max(value.span.start - 3, 0)
    current = next(filter(None, (_CURRENT.search(text, at, value.span.end) for at in starts)), None)
    return "; ".join([*([current[1].upper()] if current and has_rivals else ()), *remarks]) or None


def _is_lone_figure(remark: str) -> bool:
    """A figure with no word and no supply's unit may restate the value in a unit of unsure size."""
    return re.fullmatch(r"[(\[][-+\d.,\s]+[^\s\dV]{,4}[)\]]", remark) is not None


def _spaced(text: str) -> str:
    return " ".join(text.split())
