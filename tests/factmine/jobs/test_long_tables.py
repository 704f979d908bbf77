"""A long table is read down its columns, with the result that reading each row would give."""

import random

import pytest

import factmine
from documents import write
from factmine_extract.local.model_store import LocalModels
from factmine_extract.matching import long_tables
from factmine_extract.matching.field_search import FieldEngine
from factmine_extract.query.asked import Query
from factmine_extract.values.field import Field
from factmine_ingest.formats import read_file
from factmine_ingest.read_options import ReadOptions

pytestmark = pytest.mark.usefixtures("here")
SETTINGS = factmine.Settings(local_models="none", cache=False)
ODD_MASSES = ["", "n/a", "TBD", "10 - 20", "approx. 5", "12 lb", "007", "5 kW", "-3", '"1,234"']
ODD_MAKERS = ["", "-", "TBD", "n/a", "Acme: north"]
ROWS = long_tables.LONG + 100


def schedule(rows):
    return write("a.csv", "\n".join(["Tag,Mass (kg),Supplier,Length,Unit", *rows]))


def plain_rows():
    return [f"P-{n},{n + 0.5},Acme,{n + 1},{'mm' if n % 3 else 'cm'}" for n in range(ROWS)]


def odd_rows():
    chance = random.Random(1)
    return [
        f"P-{n},{chance.choice(ODD_MASSES)},{chance.choice(ODD_MAKERS)},,m" if n % 7 == 6 else row
        for n, row in enumerate(plain_rows())
    ]


def search(path, *fields):
    queries = [Query(field) for field in fields]
    engine = FieldEngine(read_file(path, ReadOptions(), {}), queries, LocalModels("none"))
    return [sorted(s.found.proposals, key=lambda p: p.value) for s in engine.search(by_item=True)]


@pytest.mark.parametrize(
    "rows",
    [
        plain_rows(),
        odd_rows(),
        [*plain_rows()[:301], "Mass,approx. 7,,,", *plain_rows()[301:]],
        [*plain_rows()[:301], "Parameter,Min,Typ,Max,Unit", *plain_rows()[301:]],
    ],
    ids=["plain", "odd-cells", "row-with-the-field's-name", "other-header"],
)
def test_shortcut_proposes_what_the_engine_would(rows, monkeypatch):
    path = schedule(rows)
    fields = [Field(name=name, type="quantity") for name in ("mass", "length")]
    fields.append(Field(name="supplier"))
    quick = search(path, *fields)

    monkeypatch.setattr(long_tables, "LONG", 10 * ROWS)

    assert quick == search(path, *fields)
    assert quick[2]


def test_every_row_gets_its_own_cells():
    rows = plain_rows()
    rows[333] = "P-333,,Borel,2,m"
    fields = ["mass:quantity:g", "supplier"]

    result = factmine.table(schedule(rows), fields=fields, rows=True, settings=SETTINGS)

    masses = {fact.item: fact for fact in result.facts if fact.field == "mass"}
    assert {item: fact.value for item, fact in masses.items()} == {
        f"P-{n}": 1000 * n + 500 for n in range(ROWS) if n != 333
    }
    assert [(e.quote, e.evidence_path) for e in masses["P-401"].evidence] == [
        ("401.5", "a.csv:403"),
        ("Mass (kg)", "a.csv:1"),
        ("P-401", "a.csv:403"),
    ]
    assert [(p.item, p.field, p.reason) for p in result.placeholders] == [
        ("P-333", "mass", "not_stated")
    ]
    assert factmine.Result.model_validate_json(result.model_dump_json()) == result
