"""A table's facts and placeholders, in the shape of its schema."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from factmine.jobs.table.schema_columns import SchemaCells, SchemaColumn
from factmine.results import NestedRow, ResultRecord
from factmine_facts.outcomes import Fact, Placeholder

_Outcome = Fact | Placeholder
K = TypeVar("K")


def nested_rows(result: ResultRecord, job: SchemaCells) -> tuple[NestedRow, ...]:
    order = {file.source: position for position, file in enumerate(result.coverage.files)}
    outcomes = sorted(result.outcomes, key=lambda o: order.get(o.source or "", len(order)))
    rows = _grouped(outcomes, lambda o: (o.source or "", o.item if job.by_item else None))
    return tuple(
        NestedRow(source=source, item=item, data=_object(found, job.columns, 0))
        for (source, item), found in rows.items()
    )


def _object(outcomes: list[_Outcome], columns: Sequence[SchemaColumn], depth: int) -> Any:
    """Build what stands at the first `depth` keys of the columns' paths, which they share."""
    if len(columns[0].path) == depth:
        return outcomes[0] if len(outcomes) == 1 and not columns[0].field.many else outcomes
    members = defaultdict(list)
    for column in columns:
        members[column.path[depth]].append(column)
    data = {}
    for key, inner in members.items():
        names = {column.name for column in inner}
        within = [outcome for outcome in outcomes if outcome.field in names]
        if inner[0].list_depth == depth + 1:
            items = _grouped(within, lambda o: o.item).values()
            data[key] = [_object(found, inner, depth + 1) for found in items]
        else:
            data[key] = _object(within, inner, depth + 1)
    return data


def _grouped(outcomes: Iterable[_Outcome], key: Callable[[_Outcome], K]) -> dict[K, list[_Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[key(outcome)].append(outcome)
    return groups
