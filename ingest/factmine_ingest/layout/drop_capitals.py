"""Give a large initial, which reaches down beside several lines, to the first of them."""

import re

from factmine_ingest.layout.page_model import TextRun
from factmine_ingest.lexicon import english_words

_INITIAL = re.compile(r"[\"'“‘«„¿¡]?[^\W\d_]['’]?")
_REST = re.compile(r"[^\W\d_]+")
_SMALLEST = 15
"""The least size of a drop capital, in points: two lines of the smallest body type."""
_LEAST_RATIO = 1.7
"""The least ratio of a drop capital's size to the text's, since it spans two lines."""
_MAY_BE_A_WORD = "AIOEYÀÉ"
_LONGEST = 4
"""The most characters in a drop capital, with a quotation mark, an apostrophe and a space."""
_CAPITAL_HEIGHT = 0.72
"""The height of a capital, as a share of its type size."""

# Distances in the type size of the lines beside the initial.
_LEAST_DROP = 0.6
"""An initial that reaches less far below the first line stands on it."""
_INDENTED_BELOW = 0.9
"""A line this far below the initial's foot may still be set around it."""
_WIDEST_GAP = 1.5


def join_drop_capitals(runs: list[TextRun]) -> list[TextRun]:
    for capital in [run for run in runs if run.size > _SMALLEST and len(run.text) <= _LONGEST]:
        letter = capital.text.strip()
        if not (letter.isupper() and _INITIAL.fullmatch(letter)):
            continue
        beside = [run for run in runs if _is_beside(run, capital)]
        first = min(beside, key=lambda run: (round(run.base), run.x0), default=None)
        if first is None or capital.base - first.base < _LEAST_DROP * first.size:
            continue
        rest = _REST.match(first.text.lstrip())
        # A letter that heads a part of an index stands beside whole words.
        if rest is None or (rest[0].istitle() and len(rest[0]) > 1):
            continue
        space = " " if _stands_alone(letter, rest[0], first) else ""
        first.text = letter + space + first.text.lstrip()
        _remove_indents(beside, capital)
        runs = [run for run in runs if run is not capital]
    return runs


def _remove_indents(beside: list[TextRun], capital: TextRun) -> None:
    """The lines beside an initial are not indented: they begin where it does."""
    for base in {round(run.base) for run in beside}:
        line = [run for run in beside if round(run.base) == base]
        min(line, key=lambda run: run.x0).x0 = capital.x0


def _is_beside(run: TextRun, capital: TextRun) -> bool:
    top = capital.base - _CAPITAL_HEIGHT * capital.size
    return (
        capital.size > _LEAST_RATIO * run.size
        and top < run.base < capital.base + _INDENTED_BELOW * run.size
        and capital.centre < run.x0 < capital.x1 + _WIDEST_GAP * run.size
    )


def _stands_alone(letter: str, rest: str, line: TextRun) -> bool:
    if letter[-1] not in _MAY_BE_A_WORD:
        return False
    known = english_words()
    rest = rest.lower()
    return line.text[0] == " " or (rest in known and letter[-1].lower() + rest not in known)
