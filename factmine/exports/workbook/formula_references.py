"""Point a person's formulas at the rows that they meant, once those have moved."""

import re
from dataclasses import dataclass, field
from typing import Any

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

_LAST_ROW = 1_048_576
_COLUMN = r"\$?[A-Za-z]{1,3}"
_REFERENCE = re.compile(
    rf"(?:(?P<sheet>[^:]+)!)?(?P<left>(?:{_COLUMN})?\$?)(?P<first>\d+)"
    rf"(?::(?:[^:]+!)?(?P<right>(?:{_COLUMN})?\$?)(?P<last>\d+))?"
)
Rows = tuple[int, int]
"""The first and the last row of a range."""


@dataclass(slots=True)
class RowMoves:
    """Where the rows of one matrix went. Its columns never move."""

    header: int
    last_listed: Rows
    """The last row that had not vanished, before and now."""
    bottom: Rows
    """The last row that holds anything, before and now."""
    moved: dict[int, int]
    _spans: dict[Rows, Rows | None] = field(default_factory=dict)

    def row(self, row: int) -> int | None:
        before, now = self.bottom
        if row <= self.header or row > max(before, now):
            return row
        return min(row + now - before, _LAST_ROW) if row > before else self.moved.get(row)

    def is_whole(self, first: int, last: int) -> bool:
        return first <= self.header + 1 and last >= max(self.last_listed[0], self.header + 1)

    def span(self, first: int, last: int) -> Rows | None:
        """Return where a range is now.

        A range over all the requirements takes in the new ones. Any other has no place if other
        rows now stand between its own."""
        if (first, last) not in self._spans:
            self._spans[first, last] = self._span(first, last)
        return self._spans[first, last]

    def _span(self, first: int, last: int) -> Rows | None:
        if last <= self.header or first > self.bottom[0]:
            return self.row(first) or first, self.row(last) or last
        rows = {new for old, new in self.moved.items() if first <= old <= last}
        beyond = [self.row(last) or last] if last > self.bottom[0] else []
        if self.is_whole(first, last):
            return first, max(first, self.last_listed[1], *rows, *beyond)
        if not beyond:  # Those that have vanished leave it, as if they had been deleted.
            rows = {row for row in rows if row <= self.last_listed[1]} or rows
        if not rows:
            return None
        start, end = first if first <= self.header else min(rows), max(*rows, *beyond, 0)
        is_mixed = any(start <= new <= end and new not in rows for new in self.moved.values())
        return None if is_mixed else (start, end)


class Repointer:
    def __init__(self, moves: dict[str, RowMoves]) -> None:
        self._moves = {title.casefold(): sheet_moves for title, sheet_moves in moves.items()}

    def formula(self, text: str, home: str, *, slides: bool = False) -> str | None:
        """Return the formula with its rows moved, or None if they are gone or scattered.

        A rule `slides` over the cells that it is set on, so only its fixed rows are references to a
        requirement."""
        if "!" not in text and home.casefold() not in self._moves:
            return text
        if (tokens := _tokens(text)) is None:
            return None
        parts = [
            self._reference(token.value, home, slides)
            if token.subtype == Token.RANGE
            else token.value
            for token in tokens
        ]
        if parts == [token.value for token in tokens]:
            return text
        start = "=" if text.startswith("=") else ""
        return None if None in parts else start + "".join(map(str, parts))

    def _reference(self, text: str, home: str, slides: bool) -> str | None:
        match = _REFERENCE.fullmatch(text)
        moves = self._moves.get(_sheet_of(text, home).casefold())
        if (
            not match
            or not moves
            or (slides and not (match["right"] or match["left"]).endswith("$"))
        ):
            return text
        start = text[: match.start("first")]
        first, last = sorted((int(match["first"]), int(match["last"] or match["first"])))
        if match["last"] is None:
            return f"{start}{row}" if (row := moves.row(first)) else None
        is_across = first == last and match["left"].strip("$") != match["right"].strip("$")
        rows = (moves.row(first),) * 2 if is_across else moves.span(first, last)
        return f"{start}{rows[0]}:{match['right']}{rows[1]}" if rows and rows[0] else None


def sheets_used(formula: str, home: str) -> set[str]:
    ranges = (token.value for token in _tokens(formula) or () if token.subtype == Token.RANGE)
    return {_sheet_of(text, home) for text in ranges}


def _tokens(formula: str) -> list[Any] | None:
    try:
        return Tokenizer("=" + formula.removeprefix("=")).items
    except (TokenizerError, IndexError):
        return None


def _sheet_of(reference: str, home: str) -> str:
    sheet = reference.partition(":")[0].rpartition("!")[0]
    return sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet or home
