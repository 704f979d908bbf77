"""Fields from flags, from a schema file, or from a Pydantic model."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from factmine.data_files import lower_keys, read_data
from factmine.errors import UsageError
from factmine.jobs.table.schema_columns import SchemaColumn, told_apart
from factmine_extract.values.field import Field, Type

Schema = str | os.PathLike[str] | type[BaseModel] | dict[str, Any]
_EXAMPLE = '{"fields": [{"name": "mass", "type": "quantity"}]}'
_JSON_SCHEMA = {"properties", "items", "$ref", "$schema", "allof", "anyof", "oneof"}
_WRAPPERS = ("json_schema", "schema", "input_schema", "function", "parameters")
"""The keys under which the APIs of language models hold a JSON Schema."""


@dataclass(frozen=True, slots=True)
class LoadedSchema:
    columns: tuple[SchemaColumn, ...]
    is_shaped: bool
    """A JSON Schema or a Pydantic model gave it, so the result has a nested view."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def is_list(self) -> bool:
        return any(column.list_path == () for column in self.columns)


def load_schema(fields: Sequence[str | Field], schema: Schema | None) -> LoadedSchema:
    """Every mistake is found here, before any document is read."""
    plain: list[Field] = []
    leaves: list[SchemaColumn] = []
    if isinstance(schema, type):
        from factmine.jobs.table.json_schema import schema_of

        leaves = _leaves(schema_of(schema), schema.__name__)
    elif schema is not None:
        is_data = isinstance(schema, dict)
        origin = "schema" if is_data else str(schema)
        data = schema if is_data else read_data(Path(origin))
        if root := _json_schema_in(data):
            leaves = _leaves(root, origin)
        else:
            plain = fields_in(data, origin)
    given = [fields] if isinstance(fields, str) else fields
    plain += [f if isinstance(f, Field) else _field(_from_flag(f), "--field") for f in given]
    columns = (*told_apart(leaves), *(SchemaColumn((field.name,), field) for field in plain))
    objects = {".".join(c.path[:n]).casefold() for c in leaves for n in range(1, len(c.path))}
    for name, count in Counter([*objects, *(c.name.casefold() for c in columns)]).items():
        if count > 1:
            raise UsageError(f"field {name!r} is given {count} times; keep one")
    return LoadedSchema(columns, is_shaped=bool(leaves))


def _json_schema_in(data: object) -> dict[str, Any] | None:
    for _ in range(len(_WRAPPERS)):
        if not isinstance(data, dict) or "fields" in (keys := lower_keys(data)):
            break
        if _JSON_SCHEMA & keys.keys():
            return data
        data = next((keys[key] for key in _WRAPPERS if key in keys), None)
    return None


def _leaves(root: dict[str, Any], origin: str) -> list[SchemaColumn]:
    from factmine.jobs.table.json_schema import SchemaWalk

    return [
        SchemaColumn(
            leaf.path,
            _field(entry | {"name": leaf.path[-1]}, f"{origin}: {leaf.place}"),
            leaf.list_depth,
        )
        for leaf, entry in SchemaWalk(root, origin).leaves()
    ]


def fields_in(data: object, origin: str) -> list[Field]:
    entries = lower_keys(data).get("fields") if isinstance(data, dict) else data
    if not isinstance(entries, list) or not entries:
        raise UsageError(f"{origin}: has no list of fields; write it like {_EXAMPLE}")
    return [_field(lower_keys(e) if isinstance(e, dict) else {"name": e}, origin) for e in entries]


def _from_flag(flag: str) -> dict[str, Any]:
    name, kind, more = [*flag.split(":", 2), "", ""][:3]
    entry: dict[str, Any] = {
        "name": name,
        "type": kind.removesuffix("[]"),
        "many": kind.endswith("[]"),
    }
    if kind.lower().startswith("choice"):
        return entry | {"choices": list(filter(None, more.split(",")))}
    return entry | {"unit": more or None}


def _field(entry: dict[str, Any], origin: str) -> Field:
    if "options" in entry:
        entry["choices"] = entry.pop("options")
    try:
        return Field(**entry)
    except ValidationError as error:
        fault = error.errors()[0]
        key = fault["loc"][0] if fault["loc"] else ""
        fixes = {
            "enum": f"{fault['input']!r} is no type; choose among {', '.join(Type)}",
            "extra_forbidden": f"{key!r} is no key; choose among {', '.join(Field.model_fields)}",
            "literal_error": f"which cannot be {fault['input']!r}; choose among min, typ, max",
            "missing": "needs a name",
            "value_error": fault["msg"].removeprefix("Value error, "),
        }
        fix = fixes.get(fault["type"], f"{key}: {fault['msg']}")
        raise UsageError(f"{origin}: field {entry.get('name', entry)!r}: {fix}") from error
