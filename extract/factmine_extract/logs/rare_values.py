"""In a log of JSON lines, the rare values of a field that has only a few."""

import re
from collections.abc import Iterator

from factmine_extract.logs.levels import row_of
from factmine_extract.logs.oddities import Oddity, OddLines
from factmine_extract.logs.stamps import TIME_KEY
from factmine_ingest.bulk.line_file import LineFile

_MOST_FIELDS, _MOST_VALUES, _MOST_RARE = 1000, 20, 3
_LONGEST_VALUE = 200
_RARER = 20
"""A rare value is this many times rarer than the least of the usual ones."""
_IS_TIME = re.compile(rf"\W?{TIME_KEY}")


def rare_values(file: LineFile) -> Iterator[OddLines]:
    fields: dict[str, dict[object, OddLines]] = {}
    for number, line in file.rows():
        for key, value in row_of(line).items():
            if key not in fields and len(fields) >= _MOST_FIELDS:
                continue
            values = fields.setdefault(key, {})
            if len(values) <= _MOST_VALUES:
                value = value[:_LONGEST_VALUE] if isinstance(value, str) else value
                if value not in values:
                    values[value] = OddLines(Oddity.VALUE, f"{key} is seldom {value}")
                values[value].add([number])
    for key, values in fields.items():
        if len(values) > _MOST_VALUES or _IS_TIME.fullmatch(key):
            continue
        ranked = sorted(values.values(), key=lambda group: group.count)
        total = sum(group.count for group in ranked)
        rare = [group for group in ranked if 200 * group.count <= total]
        if 0 < len(rare) <= _MOST_RARE and ranked[len(rare)].count >= _RARER * rare[-1].count:
            yield from rare
