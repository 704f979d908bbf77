"""A tool's reply, and the part of it that one call delivers."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from factmine.errors import UsageError
from factmine.jobs.search.line_search import check_regex
from factmine_ingest.bulk.matching import compile_regex

REPLY_BYTES = 6144
_ENVELOPE = 700
"""Room for the protocol's own JSON, and for the line that says what is left out."""
_PIECE = 400

Piece = tuple[int, int]
"""A line's index, and where in the line the piece starts."""


@dataclass(frozen=True, slots=True)
class ToolReply:
    head: Sequence[str]
    """Totals and coverage, which no filter takes away."""
    lines: Sequence[str] = ()
    places: Sequence[str] = ()
    """The evidence path of each line, where the lines do not hold their own."""
    on_delivery: Callable[[set[Piece]], None] | None = None


def starts_of(line: str) -> range:
    """Return the offsets of the pieces in which a line is delivered."""
    return range(0, len(line) or 1, _PIECE)


def page(
    reply: ToolReply, cursor: int = 0, only: str = "", most_bytes: int = REPLY_BYTES - _ENVELOPE
) -> str:
    """Return the lines that match `only`, from `cursor` on, as far as they fit as JSON."""
    pieces = list(_pieces(reply, only))
    if not 0 <= cursor <= len(pieces):
        raise UsageError(f"cursor {cursor} is outside this reply; start again from 0")
    first = pieces[cursor][1] if cursor < len(pieces) else None
    texts = [f"[from {reply.places[first[0]]}]\n"] if cursor and first and reply.places else []
    end, used = cursor, len(json.dumps(texts))
    while end < len(pieces) and (
        (used := used + len(json.dumps(pieces[end][0]))) <= most_bytes or end == cursor
    ):
        texts.append(pieces[end][0])
        end += 1
    if reply.on_delivery:
        reply.on_delivery({piece for _, piece in pieces[cursor:end] if piece})
    left = sum(len(text.encode(errors="replace")) for text, _ in pieces[end:])
    note = (
        f"[{left:,} bytes left out; call again with cursor={end}]" if left else "[nothing left out]"
    )
    return "".join(texts).rstrip("\n") + "\n" + note


def _pieces(reply: ToolReply, only: str) -> Iterator[tuple[str, Piece | None]]:
    head, kept = list(reply.head), list(enumerate(reply.lines))
    if only:
        check_regex(only)
        regex = compile_regex(only, any_case=True)
        kept = [(n, line) for n, line in kept if regex.search(line.encode(errors="replace"))]
        head.append(f"The filter keeps {len(kept):,} of this reply's {len(reply.lines):,} entries.")
    for line in head:
        yield from ((_cut(line, start), None) for start in starts_of(line))
    for index, line in kept:
        for start in starts_of(line):
            place = f"{reply.places[index]} " if only and reply.places and not start else ""
            yield place + _cut(line, start), (index, start)


def _cut(line: str, start: int) -> str:
    end = start + _PIECE
    return line[start:end] + ("\n" if end >= len(line) else "")
