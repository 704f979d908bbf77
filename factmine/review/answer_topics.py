"""An answer is about one field or question, and never moves to another."""

from collections import defaultdict
from collections.abc import Iterator

from factmine.exports.lines import Line
from factmine.exports.workbook.seals import topic_mark
from factmine.review_records import Row


def by_topic(rows: list[Row], lines: list[Line]) -> Iterator[tuple[list[Row], list[Line]]]:
    """Yield the rows and the lines of each topic.

    A row that kept no topic takes that of the line with its id, since the field is part of the id.
    Failing that, it is offered last, to all lines."""
    news: defaultdict[str, list[Line]] = defaultdict(list)
    for line in lines:
        news[topic_mark(line.topic)].append(line)
    by_id = {line.id: mark for mark, group in news.items() for line in group}
    only = next(iter(news)) if len(news) == 1 else None
    olds: defaultdict[str | None, list[Row]] = defaultdict(list)
    for row in rows:
        kept = row.topic and topic_mark(row.topic)
        olds[kept or by_id.get(row.id, only)].append(row)
    yield from ((olds[mark], group) for mark, group in news.items() if mark in olds)
    if None in olds:
        yield olds[None], lines
