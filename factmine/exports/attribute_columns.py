"""A column for each attribute, under a name that no other column has."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from factmine_extract.statements.statement_text import one_line
from factmine_ingest.characters import clean

OTHERS = "Other attributes"
FROM_DOCUMENT = " (document)"
_MOST_COLUMNS = 100
_LONGEST_NAME = 120


def attribute_columns(
    rows: Sequence[Mapping[str, str]], taken: Iterable[str]
) -> list[dict[str, str]]:
    """Return each row's attributes by column.

    Names that differ only in case or spacing share a column. Past the most columns that a person
    could use, the rarest attributes share the last."""
    named = list(map(distinctly_named, rows))
    uses = Counter(name.casefold() for row in named for name in row)
    kept = {key for key, _ in uses.most_common(_MOST_COLUMNS)}
    used = {name.casefold() for name in (*taken, OTHERS)}
    columns: dict[str, str] = {}
    for name in (name for row in named for name in row):
        if (key := name.casefold()) in kept and key not in columns:
            column = name
            while column.casefold() in used:
                column += FROM_DOCUMENT
            used.add(column.casefold())
            columns[key] = column
    spread = []
    for row in named:
        cells = {columns[n.casefold()]: text for n, text in row.items() if n.casefold() in kept}
        rest = listed({n: text for n, text in row.items() if n.casefold() not in kept})
        spread.append(cells | {OTHERS: "\n".join(rest)} if rest else cells)
    return spread


def distinctly_named(attributes: Mapping[str, str]) -> dict[str, str]:
    named: dict[str, tuple[str, str]] = {}
    for printed, text in attributes.items():
        name, copy = _tidy(printed), 1
        while name.casefold() in named:
            name = f"{_tidy(printed)} #{(copy := copy + 1)}"
        named[name.casefold()] = name, text
    return dict(named.values())


def listed(attributes: Mapping[str, str]) -> list[str]:
    return [f"{_tidy(name)}: {one_line(text)}" for name, text in attributes.items()]


@lru_cache(maxsize=4096)
def _tidy(name: str) -> str:
    return one_line(clean(name))[:_LONGEST_NAME].rstrip(": ") or "Attribute"
