"""The leaves of a JSON Schema, or of the one that a Pydantic model has."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from pydantic import BaseModel, PydanticUndefinedAnnotation, PydanticUserError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelField
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from factmine.data_files import lower_keys
from factmine.errors import UsageError
from factmine_extract.values.field import WHICH, Field, Type

Keywords = dict[str, Any]
_MOST_PARTS = 5000
_DEEPEST = 40
_TYPES = {"string": Type.TEXT, "integer": Type.NUMBER}
_KEYS = [key for key in Field.model_fields if key != "name"]
_AMOUNTS = {"value", "amount"}
_MEASURES = {"unit": Type.QUANTITY, "units": Type.QUANTITY, "currency": Type.MONEY}


@dataclass(frozen=True, slots=True)
class Branch:
    """Where a schema stands, in its file and in the data that it describes."""

    place: str = "#"
    path: tuple[str, ...] = ()
    list_depth: int | None = None
    """How many keys of the path lead to the list of objects that it lies in."""
    above: tuple[int, ...] = ()
    """The identities of the schemas that enclose it."""

    def at(self, *steps: object) -> "Branch":
        return replace(self, place="/".join([self.place, *map(str, steps)]))


def schema_of(model: type) -> Keywords:
    if not issubclass(model, BaseModel):
        raise UsageError(f"{model.__name__}: is no Pydantic model; derive it from BaseModel")
    try:
        return model.model_json_schema(by_alias=False, schema_generator=_WithAliases)
    except (PydanticUserError, PydanticUndefinedAnnotation) as error:
        raise UsageError(
            f"{model.__name__}: {error.message}; use text, numbers, dates, enums, lists and models"
        ) from error


class _WithAliases(GenerateJsonSchema):
    def model_field_schema(self, schema: ModelField) -> JsonSchemaValue:
        alias = schema.get("validation_alias")
        return super().model_field_schema(schema) | ({"x-alias": alias} if alias else {})

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class SchemaWalk:
    def __init__(self, root: Keywords, origin: str) -> None:
        self._root, self._origin, self._parts = root, origin, 0
        # This registry has no way to retrieve, so a reference opens no file and no connection.
        registry: Registry[Any] = Registry()
        self._resolver = registry.resolver_with_root(DRAFT202012.create_resource(root))

    def leaves(self) -> Iterator[tuple[Branch, Keywords]]:
        """Yield each leaf with the keys of its `Field`, except the name."""
        return self._walk(self._root, Branch(), {})

    def _walk(
        self, node: object, branch: Branch, of_list: Keywords
    ) -> Iterator[tuple[Branch, Keywords]]:
        said = self._flattened(node, branch) | of_list
        if "items" in said or said.get("type") == "array":
            items, inner = said.pop("items", (True, branch))
            if of_list:
                raise self._mistake(branch, "is a list of lists; make it a list of objects")
            if said.get("type") == "array":
                del said["type"]
            yield from self._walk(items, inner, said | {"many": True})
        elif branch.path and (measure := _measure(said)):
            amount = self._flattened(*said["properties"][measure[0]])
            yield branch, _entry(amount | said | {"type": measure[1]})
        elif said.get("properties"):
            yield from self._members(said, branch)
        elif said.get("type") == "object" or not branch.path:
            raise self._mistake(branch, "has no properties; name each value that it is to hold")
        else:
            yield branch, _entry(said)

    def _members(self, said: Keywords, branch: Branch) -> Iterator[tuple[Branch, Keywords]]:
        if said.get("many") and branch.list_depth is not None:
            raise self._mistake(
                branch, "is a list of objects inside another; move it out, or list plain values"
            )
        depth = len(branch.path) if said.get("many") else branch.list_depth
        for key, (member, inner) in said["properties"].items():
            inner = replace(inner, path=(*branch.path, key), list_depth=depth)
            for leaf, entry in self._walk(member, inner, {}):
                handed = ["at"]
                if leaf.path == inner.path and key.lower() in WHICH:
                    handed += ["unit", "aliases", "description"]
                inherited = {name: said[name] for name in handed if name in said}
                if "unit" in inherited and entry["type"] == Type.NUMBER:
                    entry["type"] = Type.QUANTITY
                aliases = [*_listed(inherited.pop("aliases", [])), *entry["aliases"]]
                yield leaf, inherited | entry | {"aliases": aliases}

    def _flattened(self, node: object, branch: Branch) -> Keywords:
        """Merge references and alternatives in. Each schema below comes with its branch."""
        self._parts += 1
        if self._parts > _MOST_PARTS or len(branch.above) > _DEEPEST:
            limits = f"{_MOST_PARTS:,} parts or {_DEEPEST} levels"
            raise UsageError(f"{self._origin}: has more than {limits}; split it")
        if node is True or node is None:
            return {}
        if not isinstance(node, dict):
            raise self._mistake(branch, 'is no schema; write it like {"type": "string"}')
        if id(node) in branch.above:
            raise self._mistake(branch, "holds itself; spell out the levels that are wanted")
        branch = replace(branch, above=(*branch.above, id(node)))
        keywords = {key.removeprefix("x-"): value for key, value in lower_keys(node).items()}
        said: Keywords = {}
        if "$ref" in keywords:
            target = self._resolved(keywords["$ref"], branch)
            said = self._flattened(target, replace(branch, place=keywords["$ref"]))
            said.pop("title", None)  # It names a type, and is no label.
        for word in ("allOf", "anyOf", "oneOf"):
            for index, part in enumerate(self._part(keywords, word, list, branch)):
                said = _merged(said, self._flattened(part, branch.at(word, index)))
        return said | self._local_keywords(keywords, said, branch)

    def _local_keywords(self, keywords: Keywords, said: Keywords, branch: Branch) -> Keywords:
        kept = {
            key: keywords[key] for key in (*_KEYS, "title", "alias", "format") if key in keywords
        }
        for key in keywords.keys() - kept.keys():
            for meant in get_close_matches(key, _KEYS, 1, cutoff=0.85):
                raise self._mistake(branch, f"{key!r} is no key; write {meant!r}")
        kinds = [str(kind).strip().lower() for kind in _listed(kept.pop("type", None))]
        if kinds:
            kept["type"] = next((kind for kind in kinds if kind != "null"), "null")
        if (
            values := [keywords["const"]]
            if "const" in keywords
            else self._part(keywords, "enum", list, branch)
        ):
            kept["choices"] = [value for value in values if value is not None]
        if members := self._part(keywords, "properties", dict, branch):
            kept["properties"] = said.get("properties", {}) | {
                str(key): (member, branch.at("properties", key)) for key, member in members.items()
            }
        if items := keywords.get("items") or keywords.get("prefixitems"):
            kept["items"] = _listed(items)[0], branch.at("items")
        return kept

    def _part(self, keywords: Keywords, word: str, kind: type, branch: Branch) -> Any:
        part = keywords.get(word.lower(), kind())
        if not isinstance(part, kind):
            form = "a list, in [ ]" if kind is list else "names with their schemas, in { }"
            raise self._mistake(branch.at(word), f"has the wrong form; write it as {form}")
        return part

    def _resolved(self, reference: object, branch: Branch) -> object:
        try:
            return self._resolver.lookup(str(reference)).contents
        # The library takes the schema to be well formed wherever it looks.
        except (Unresolvable, AttributeError, TypeError, ValueError) as error:
            raise self._mistake(
                branch, f"$ref {reference!r} is not in this file; define it under $defs"
            ) from error

    def _mistake(self, branch: Branch, fault: str) -> UsageError:
        return UsageError(f"{self._origin}: {branch.place}: {fault}")


def _entry(said: Keywords) -> Keywords:
    kind = said.get("type", "string")
    if said.get("choices") and kind != Type.BOOLEAN:
        kind = Type.CHOICE
    elif said.get("format") in ("date", "date-time"):
        kind = Type.DATE
    elif said.get("unit") and kind in (*_TYPES, Type.NUMBER):
        kind = Type.QUANTITY
    names = [*_listed(said.get("aliases")), *_listed(said.get("alias")), said.get("title")]
    entry = {key: said[key] for key in _KEYS if key in said}
    if kind == Type.BOOLEAN:
        entry.pop("choices", None)
    aliases = [name for name in names if name and not isinstance(name, list)]
    return entry | {"type": _TYPES.get(kind, kind), "aliases": aliases}


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [] if value is None else [value]


def _merged(first: Keywords, second: Keywords) -> Keywords:
    """Members and choices add up. Otherwise the first that is not null decides."""
    if second.get("type") == "null":
        return first
    both = second | first
    if "properties" in first and "properties" in second:
        both["properties"] = first["properties"] | second["properties"]
    if "choices" in first and "choices" in second:
        both["choices"] = [*_listed(first["choices"]), *_listed(second["choices"])]
        both.pop("title", None)  # It is the title of one choice.
    elif ("choices" in first) != ("choices" in second) and "type" in first and "type" in second:
        del both["choices"]  # One alternative takes any value.
    return both


def _measure(said: Keywords) -> tuple[str, Type] | None:
    """Return the value's key and the type, if the object is a value with its unit: one fact."""
    keys = {key.lower(): key for key in said.get("properties", ())}
    amounts, units = keys.keys() & _AMOUNTS, keys.keys() & _MEASURES.keys()
    if len(keys) == 2 and amounts and units:
        return keys[amounts.pop()], _MEASURES[units.pop()]
    return None
