"""A fact table's fields as a schema file."""

from collections.abc import Iterable
from typing import Any

import yaml

from factmine.errors import UsageError
from factmine.results import ResultRecord
from factmine_extract.values.field import Field


def write_yaml(result: ResultRecord) -> str:
    if not result.definitions:
        raise UsageError("a .yaml file holds the fields of `table`; choose another format")
    return as_yaml(schema_data(result.definitions))


def schema_data(fields: Iterable[Field]) -> dict[str, Any]:
    entries = (
        field.model_dump(mode="json", exclude_defaults=True) | {"type": str(field.type)}
        for field in fields
    )
    return {"fields": list(entries)}


def as_yaml(schema: dict[str, Any]) -> str:
    return yaml.safe_dump(schema, sort_keys=False, allow_unicode=True)
