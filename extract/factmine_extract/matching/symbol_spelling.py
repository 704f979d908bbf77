"""Whether a symbol such as V_DS spells a field's name: a quantity's letter, then initials."""

from collections.abc import Collection, Iterator, Sequence

from factmine_extract.text.languages import WORDS

_LETTERS: dict[str, str] = WORDS.table("parameters.letters")


def loose_letters(
    symbol: str, name: Sequence[str], described: Sequence[str], idle: Collection[str]
) -> int | None:
    """Count the letters of the index that no word accounts for; None if it spells another name.

    Each word of `name` but the `idle` ones must be in the index, in its order."""
    quantity = next((word for word in reversed(name) if word in _LETTERS), None)
    index = symbol[1:].rstrip("0123456789")
    if quantity is None or symbol[:1] not in _LETTERS[quantity] or not index:
        return None
    needed = tuple(word for word in name if word != quantity and word not in idle)
    spare = frozenset(described) - {quantity, *needed}
    return min(_spellings(index, needed, spare, is_open=False), default=None)


def _spellings(
    index: str, needed: tuple[str, ...], spare: frozenset[str], *, is_open: bool
) -> Iterator[int]:
    if not index:
        yield from [] if needed else [0]
        return
    # An S stands for the source, or for "shorted", and names seldom say either.
    if is_open and index[0] == "s":
        yield from (count + 1 for count in _spellings(index[1:], needed, spare, is_open=True))
    for word in (*needed[:1], *spare):
        rest = needed[1:] if word in needed else needed
        for length in range(1, min(len(word), len(index)) + 1):
            if word.startswith(index[:length]):
                yield from _spellings(index[length:], rest, spare - {word}, is_open=True)
