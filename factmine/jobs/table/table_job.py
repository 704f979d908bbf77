"""A row for each document or item, and a column for each field."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from factmine.errors import UsageError
from factmine.jobs.result import Result, conclude
from factmine.jobs.table.nesting import nested_rows
from factmine.jobs.table.schema_columns import SchemaCells
from factmine.jobs.table.schemas import Schema, load_schema
from factmine.results import Starter
from factmine.runtime.examination import Examination
from factmine.runtime.pipeline import examine_all
from factmine.runtime.run import PathLike, Run
from factmine.settings import ModelSettings, Settings
from factmine_extract.matching.starter_fields import labelled_fields
from factmine_extract.values.field import Field
from factmine_extract.values.label_words import name_of
from factmine_facts.packing import unpack
from factmine_ingest.read_options import Reach

_MOST_PROPOSED = 40


def table(
    *paths: PathLike,
    fields: Sequence[str | Field] = (),
    schema: Schema | None = None,
    rows: bool = False,
    settings: Settings | None = None,
    model: ModelSettings | None = None,
) -> Result:
    """Every cell is a fact or a placeholder.

    `fields` are written as for `--field`. `schema` is a file, its data, or a Pydantic model.
    With `rows`, each item of a document, such as a part or a variant, gets a row.
    """
    loaded = load_schema(fields, schema)
    if not loaded.columns:
        raise UsageError("name fields or a schema; factmine.propose_fields suggests some")
    taught = settings.aliases if settings else ()
    columns = tuple(
        replace(
            column, field=column.field.with_aliases(a for name, a in taught if name == column.name)
        )
        for column in loaded.columns
    )
    job = SchemaCells(columns, by_item=rows or loaded.is_list)
    definitions = tuple(column.field.model_copy(update={"name": column.name}) for column in columns)
    with Run(paths, settings, model, excluding=schema_file(schema), reach=Reach.NONE) as run:
        findings = map(unpack, examine_all(run, job))
        result = conclude(run, "table", findings, fields=loaded.names, definitions=definitions)
    if not loaded.is_shaped:
        return result
    return result.model_copy(update={"nested": nested_rows(result, job)})


def propose_fields(*paths: PathLike, settings: Settings | None = None) -> Starter:
    """Suggest fields from the labels that the documents share, the commonest first."""
    uses: defaultdict[frozenset[str], list[Field]] = defaultdict(list)
    with Run(paths, settings) as run:
        for fields in examine_all(run, _LabelledFields()):
            for field in fields:
                uses[frozenset(name_of(field.name).senses)].append(field)
        coverage = run.coverage
    most = max(map(len, uses.values()), default=0)
    shared = [found for found in uses.values() if len(found) >= max(most / 2, min(most, 2))]
    proposed = []
    for found in sorted(shared, key=len, reverse=True)[:_MOST_PROPOSED]:
        name, *aliases = Counter(field.name.lower() for field in found)
        ((kind, _),) = Counter(field.type for field in found).most_common(1)
        proposed.append(Field(name=name, type=kind, aliases=tuple(aliases)))
    return Starter(fields=tuple(proposed), coverage=coverage)


@dataclass(frozen=True, slots=True)
class _LabelledFields:
    def examine(self, file: Examination) -> list[Field]:
        return list(labelled_fields(file.document))


def schema_file(schema: Schema | None) -> Path | None:
    return Path(schema) if isinstance(schema, str | os.PathLike) else None
