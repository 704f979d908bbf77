import enum
import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import jsonschema
import pydantic
import pytest

import factmine
from documents import write
from factmine.exports import FORMATS
from factmine.jobs.table.schemas import load_schema

pytestmark = pytest.mark.usefixtures("here")
NO_MODELS = factmine.Settings(local_models="none")
OFFER = """# Offer

Issued: 3 May 2021

Shaft seal: cartridge

Standards: EN 809, ISO 9906

## Supplier

Name: Alder Works

City: Leeds

## Customer

Name: Birch Water

## Pumps

| Model | Power | Mass |
|---|---|---|
| P-10 | 2 kW | 40 kg |
| P-20 | 3 kW | |
"""


class Seal(enum.Enum):
    CARTRIDGE = "cartridge"
    PACKED = "packed"


class Party(pydantic.BaseModel):
    name: str
    city: str | None = None


class Pump(pydantic.BaseModel):
    model: str
    power: float = pydantic.Field(json_schema_extra={"unit": "W"})
    mass: Decimal | None = None


class Design(pydantic.BaseModel):
    sealing: Seal | None = pydantic.Field(None, title="Shaft seal")
    norms: list[str] = pydantic.Field(alias="standards")


class Offer(pydantic.BaseModel):
    issued: date
    design: Design
    supplier: Party
    customer: Party | None
    pumps: list[Pump]


def values(node):
    if isinstance(node, dict):
        return {key: values(inner) for key, inner in node.items()}
    return list(map(values, node)) if isinstance(node, list) else getattr(node, "value", None)


def table(schema, text=OFFER, **more):
    return factmine.table(write("a.md", text), schema=schema, settings=NO_MODELS, **more)


def holding(**properties):
    return {"type": "object", "properties": properties}


def test_nested_model_gives_its_own_shape_with_a_fact_or_placeholder_at_each_leaf():
    result = table(Offer)

    (row,) = result.nested
    assert values(row.data) == {
        "issued": "2021-05-03",
        "design": {"sealing": "cartridge", "norms": ["EN 809", "ISO 9906"]},
        "supplier": {"name": "Alder Works", "city": "Leeds"},
        "customer": {"name": "Birch Water", "city": None},
        "pumps": [
            {"model": "P-10", "power": 2000, "mass": 40},
            {"model": "P-20", "power": 3000, "mass": None},
        ],
    }
    power = row.data["pumps"][1]["power"]
    assert (power.field, power.item, power.quote) == ("pumps.power", "P-20", "3 kW")
    assert power in result.facts
    assert row.data["customer"]["city"] in result.placeholders


def test_json_schema_file_gives_a_result_that_saves_and_loads():
    schema = write("offer.json", json.dumps(Offer.model_json_schema()))
    result = table(schema)

    for format in FORMATS.values():
        result.save(f"out.{format.suffixes[0]}")

    saved = Path("out.json").read_text(encoding="utf-8")
    jsonschema.validate(json.loads(saved), factmine.Result.model_json_schema(mode="serialization"))
    assert factmine.Result.model_validate_json(saved).nested == result.nested
    assert values(result.nested[0].data["design"]["standards"]) == ["EN 809", "ISO 9906"]


def test_a_list_at_the_top_gives_a_row_for_each_item():
    result = table(pydantic.RootModel[list[Pump]])

    assert [(row.item, row.data["power"].value) for row in result.nested] == [
        ("P-10", 2000),
        ("P-20", 3000),
    ]


def test_a_list_with_no_items_still_says_why():
    (pump,) = table(Offer, "Issued: 3 May 2021").nested[0].data["pumps"]

    assert pump["power"].reason == "not_stated"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Supplier: Alder\n\nCustomer name: Birch", ("Alder", "Birch")),
        ("Customer name: Birch\n\nMass: 4 kg", (None, "Birch")),
        ("# Supplier and customer\n\nName: Birch\n\nMass: 4 kg", (None, None)),
    ],
)
def test_a_value_goes_only_to_the_object_that_the_document_names(text, expected):
    data = values(table(Offer, text).nested[0].data)

    assert (data["supplier"]["name"], data["customer"]["name"]) == expected


def test_compare_takes_nested_objects():
    schema = holding(supplier=holding(city={"type": "string"}))
    old, new = write("a.md", OFFER), write("b.md", OFFER.replace("Leeds", "York"))

    (change,) = factmine.compare(old, new, schema=schema, settings=NO_MODELS).changes

    assert (change.new.field, change.summary) == ("supplier.city", "Leeds → York")


@pytest.mark.parametrize(
    ("leaf", "expected"),
    [
        ({"type": ["null", "integer"]}, {"type": "number"}),
        ({"oneOf": [{"const": "a"}, {"const": "b"}]}, {"choices": ("a", "b")}),
        ({"anyOf": [{"type": "string", "enum": ["a"]}, {"type": "string"}]}, {"type": "text"}),
        ({"type": "array", "items": {"type": "number"}, "unit": "V"}, {"many": True, "unit": "V"}),
        ({"type": "number", "x-which": "Maximum", "at": 2024}, {"which": "max", "at": "2024"}),
        (holding(amount={"type": "number"}, currency={}), {"type": "money"}),
        (holding(value={"type": "number"}, unit={}), {"type": "quantity"}),
        (holding(max={"type": "number"}) | {"unit": "V"}, {"which": "max", "type": "quantity"}),
    ],
)
def test_keywords_become_the_keys_of_a_field(leaf, expected):
    (column,) = load_schema((), {"schema": holding(limit=leaf)}).columns

    assert column.field.model_dump(include=set(expected)) == expected


@pytest.mark.parametrize(
    ("member", "told"),
    [
        ({"type": "strng"}, "#/properties/a: field 'a': 'strng' is no type; choose among"),
        ({"which": "most"}, "#/properties/a: field 'a': which cannot be 'most'; choose among"),
        ({"units": "kg"}, "#/properties/a: 'units' is no key; write 'unit'"),
        ("string", "#/properties/a: is no schema; write it like"),
        ({"type": "object"}, "#/properties/a: has no properties; name each"),
        ({"enum": "a, b"}, "#/properties/a/enum: has the wrong form; write it as a list"),
        ({"$ref": "#/$defs/B"}, "#/properties/a: $ref '#/$defs/B' is not in this file; define"),
        ({"$ref": "other.json"}, "#/properties/a: $ref 'other.json' is not in this file; define"),
        ({"$ref": "#"}, "#: holds itself; spell out"),
        (
            {"items": holding(b={"items": holding(c={})})},
            "#/properties/a/items/properties/b/items: is a list of objects inside another; move",
        ),
    ],
)
def test_a_mistake_is_named_with_its_place_before_any_document_is_opened(member, told):
    schema = write("s.json", json.dumps(holding(a=member)))

    with pytest.raises(factmine.UsageError) as raised:
        factmine.table("absent.pdf", schema=schema)

    assert f"s.json: {told}" in str(raised.value)


def test_references_that_multiply_are_refused():
    levels = {
        str(n): holding(**{key: {"$ref": f"#/$defs/{n + 1}"} for key in "abc"}) for n in range(15)
    }

    with pytest.raises(factmine.UsageError, match="more than 5,000 parts"):
        load_schema((), {"$ref": "#/$defs/0", "$defs": levels | {"15": {}}})
