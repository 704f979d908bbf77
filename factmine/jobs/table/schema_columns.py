"""Fill the columns of a schema, whose fields may lie inside objects and lists."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from factmine.jobs.table.cell_filler import CellFiller, Cells
from factmine.runtime.examination import Examination
from factmine_extract.query.asked import Query
from factmine_extract.values.field import WHICH, Field
from factmine_extract.values.label_words import name_of
from factmine_facts.merge import noted
from factmine_facts.outcomes import Fact, Placeholder, Reason
from factmine_facts.packing import PackedFindings, pack


@dataclass(frozen=True, slots=True)
class SchemaColumn:
    path: tuple[str, ...]
    field: Field
    """The field, named in the words that a document would use."""
    list_depth: int | None = None
    """How many keys of the path lead to the list of objects that it lies in."""
    owner: str = ""
    """Words of which a value's label or heading needs one, where the name is not enough."""
    rivals: str = ""
    """The `owner` words of the other columns that have its name."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def list_path(self) -> tuple[str, ...] | None:
        return None if self.list_depth is None else self.path[: self.list_depth]


def told_apart(leaves: Sequence[SchemaColumn]) -> list[SchemaColumn]:
    """`supplier.name` and `customer.name` must not both take the value by the label "Name"."""
    namesakes = defaultdict(list)
    for leaf in leaves:
        namesakes[name_of(_keys(leaf)[-1]).senses, leaf.list_depth is None].append(leaf)
    return [
        _worded(leaf, namesakes[name_of(_keys(leaf)[-1]).senses, leaf.list_depth is None])
        for leaf in leaves
    ]


def _keys(leaf: SchemaColumn) -> tuple[str, ...]:
    """A last key such as `max` picks a figure of its object, and names nothing."""
    is_figure = len(leaf.path) > 1 and leaf.path[-1].lower() in WHICH
    return leaf.path[:-1] if is_figure else leaf.path


def _worded(leaf: SchemaColumn, namesakes: list[SchemaColumn]) -> SchemaColumn:
    if len(leaf.path) == 1:
        return leaf
    *above, key = keys = _keys(leaf)
    others = [_keys(other)[:-1] for other in namesakes if _keys(other) != keys]
    shared = set(above).intersection(*others) if others else set()
    is_vague = name_of(key).is_generic and leaf.list_depth != len(above)
    owners = [k for k in above if k not in shared] if others or is_vague else []
    name = " ".join([*owners, *leaf.path[len(above) :]])
    aliases = [key, " ".join(keys[-2:]), *(above[-1:] if is_vague else ()), *leaf.field.aliases]
    wording: dict[str, object] = {
        "name": name,
        "aliases": tuple(alias for alias in dict.fromkeys(aliases) if alias != name),
    }
    if keys != leaf.path:
        wording["which"] = leaf.field.which or WHICH[leaf.path[-1].lower()]
    return replace(
        leaf,
        field=leaf.field.model_copy(update=wording),
        owner=" ".join(owners),
        rivals=" ".join(k for other in others for k in other if k not in above),
    )


@dataclass(frozen=True, slots=True)
class SchemaCells:
    """Each outcome's `field` is its column's dotted path."""

    columns: tuple[SchemaColumn, ...]
    by_item: bool = False

    def examine(self, file: Examination) -> PackedFindings:
        return pack(self._outcomes(file))

    def _outcomes(self, file: Examination) -> Iterator[Fact | Placeholder]:
        is_provisional = False
        for (list_path, _), columns in self._groups().items():
            queries = tuple(Query(c.field, subject=c.owner) for c in columns.values())
            job = Cells(queries, self.by_item or list_path is not None)
            for cell in CellFiller(job, file).outcomes():
                yield _placed(cell, columns[cell.field or ""])
            is_provisional |= file.is_provisional
        file.is_provisional = is_provisional

    def _groups(self) -> dict[tuple[tuple[str, ...] | None, int], dict[str, SchemaColumn]]:
        """Each list has items of its own, and the fields of one search need distinct names."""
        groups: dict[tuple[tuple[str, ...] | None, int], dict[str, SchemaColumn]] = {}
        for column in self.columns:
            turn = 0
            while column.field.name in groups.setdefault((column.list_path, turn), {}):
                turn += 1
            groups[column.list_path, turn][column.field.name] = column
        return groups


def _placed(outcome: Fact | Placeholder, column: SchemaColumn) -> Fact | Placeholder:
    if len(column.path) == 1 and outcome.field == column.name:
        return outcome
    if isinstance(outcome, Placeholder):
        return outcome.model_copy(update={"field": column.name})
    if _is_owned(outcome, column):
        return noted(outcome, field=column.name)
    return Placeholder(
        question=column.field.question,
        reason=Reason.NOT_FOUND,
        source=outcome.source,
        why=f"no label or heading ties “{outcome.claim}” to {column.owner}",
        field=column.name,
        item=outcome.item,
        evidence=tuple(cited.model_copy(update={"role": "context"}) for cited in outcome.evidence),
    )


def _is_owned(fact: Fact, column: SchemaColumn) -> bool:
    """The nearest text that names its owner or a rival decides."""
    owners, rivals = (set(name_of(words).senses) for words in (column.owner, column.rivals))
    owners, rivals = owners - rivals, rivals - owners
    cited = [cited.quote for cited in fact.evidence if cited.role != "statement"]
    for text in (*cited, fact.claim, fact.item or "", *reversed(fact.headings or ())):
        if named := (owners | rivals).intersection(name_of(text).senses):
            return named <= owners
    return not owners
