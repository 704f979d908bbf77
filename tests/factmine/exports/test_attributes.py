import csv
from pathlib import Path

import openpyxl
import pytest
from reqif.parser import ReqIFParser

import factmine
from documents import read, reqif_validation, write
from factmine_facts.outcomes import Reconciliation

pytestmark = pytest.mark.usefixtures("here")
COUNT = Reconciliation(
    source="a.md", patterns=("P-## first",), listed=2, withdrawn=("P-03",), not_found=("P-04",)
)
TOLD = "4 ids printed: 2 listed, 1 withdrawn, 1 not found"


def result_with(first, second=None, *, edition=""):
    text = f"P-01 The pump shall run.\n\nP-02 The fan shall stop.\n\n{edition}"
    result = factmine.requirements(write("a.md", text))
    update = {
        "clause": "Article 16(3)",
        "title": "Duty point",
        "party": "Vendor",
        "attributes": first,
    }
    facts = (
        result.facts[0].model_copy(update=update),
        result.facts[1].model_copy(update={"attributes": second}),
    )
    return result.model_copy(update={"facts": facts, "reconciliation": (COUNT,)})


def rows_of(result, suffix):
    result.save(path := Path(f"out.{suffix}"))
    if suffix == "csv":
        header, *rows = csv.reader(path.read_text("utf-8-sig").splitlines(keepends=True))
    elif suffix == "xlsx":
        header, *rows = openpyxl.load_workbook(path).worksheets[0].values
    else:
        content = ReqIFParser.parse(str(path)).core_content.req_if_content
        names = {d.identifier: d.long_name for d in content.spec_types[0].attribute_definitions}
        header = list(names.values())
        objects = ({a.definition_ref: a.value for a in o.attributes} for o in content.spec_objects)
        rows = [[values.get(key) for key in names] for values in objects]
    assert len(set(header)) == len(header)
    return [{n: value for n, value in zip(header, row, strict=True) if value} for row in rows]


@pytest.mark.parametrize("suffix", ["txt", "md", "csv", "html", "xlsx", "docx", "reqif"])
def test_every_format_has_a_requirements_fields_and_the_count_of_ids(suffix):
    result_with({"Verification": "Witnessed"}).save(path := Path(f"out.{suffix}"))

    text = read(path).text if suffix in ("xlsx", "docx") else path.read_text("utf-8")

    wanted = ["P-01", "Article 16(3)", "Duty point", "Vendor", "Verification", "Witnessed"]
    wanted += [TOLD, "Withdrawn in a.md: P-03", "Not found in a.md: P-04"]
    wanted += [] if suffix == "txt" else ["P-## first"]
    assert [part for part in wanted if part not in text.replace("\\", "")] == []


def test_data_frame_has_them_too():
    frame = result_with({"Verification": "Test"}).to_pandas()

    assert frame.loc[0, ["title", "party", "Verification"]].tolist() == [
        "Duty point",
        "Vendor",
        "Test",
    ]
    assert frame.attrs["reconciliation"][0]["not_found"] == ["P-04"]


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "reqif"])
def test_each_attribute_has_a_column_that_no_other_has(suffix):
    first = {"Priority": "High", "PRIORITY": "1", "Status": "Draft", "section": "Hull", "": "x"}

    rows = rows_of(result_with(first, {"priority:": "Low"}), suffix)

    assert [row["Priority"] for row in rows[:2]] == ["High", "Low"]
    names = "PRIORITY #2", "Status (document)", "section (document)", "Attribute"
    assert [rows[0][name] for name in names] == ["1", "Draft", "Hull", "x"]
    assert "Status" not in rows[0]


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "reqif"])
def test_the_rarest_of_very_many_attributes_share_a_column(suffix):
    many = {f"Field {n}": f"v{n}" for n in range(150)}

    first, second, *_ = rows_of(result_with(many, {"Field 149": "kept"}), suffix)

    assert (first["Field 0"], second["Field 149"]) == ("v0", "kept")
    assert "Field 148: v148" in first["Other attributes"]


def test_an_attribute_stays_text():
    result = result_with({"=1+1": "=2+2", "Test evidence": "b.pdf#page=1", "ReqIF.Text": "<b>\x07"})

    assert rows_of(result, "csv")[0]["'=1+1"] == "'=2+2"
    assert rows_of(result, "reqif")[0]["ReqIF.Text (document)"] == "<b>"
    assert "0 errors, 0 schema" in reqif_validation("out.reqif")
    assert rows_of(result, "xlsx")[0]["=1+1"] == "=2+2"
    cells = [c for row in openpyxl.load_workbook("out.xlsx").worksheets[0][1:2] for c in row]
    assert "f" not in {cell.data_type for cell in cells}
    assert [cell.value for cell in cells if cell.hyperlink] == ["a.md:1"]


def worked_in(result, **cells):
    """Set cells of the first row, in new columns where there are none of those names."""
    result.save("first.xlsx")
    book = openpyxl.load_workbook("first.xlsx")
    sheet = book.worksheets[0]
    for name, value in cells.items():
        header = [cell.value for cell in sheet[1]]
        column = header.index(name) + 1 if name in header else len(header) + 1
        sheet.cell(1, column, name)
        sheet.cell(2, column, value)
    book.save("first.xlsx")
    return "first.xlsx"


@pytest.mark.parametrize(
    ("now", "was"),
    [
        ({"Status": "Draft", "Load": "5 kN"}, None),
        ({"Status": "Final", "Load": "5 kN"}, "Status: Draft"),
        ({"Status": "Draft"}, "Load: 5 kN"),
        ({"Status": "Draft", "Load": "5 kN", "Except": "At night"}, "Except: (none)"),
    ],
)
def test_a_row_changes_with_its_attributes(now, was):
    previous = worked_in(result_with({"Status": "Draft", "Load": "5 kN"}), Status="Open")

    row = rows_of(factmine.carry_over(result_with(now, edition="Issue 2"), previous), "xlsx")[0]

    assert (row["Change"], row["Status"]) == ("changed" if was else "unchanged", "Open")
    assert row.get("Previous text") == (was and f"The pump shall run. | {was}")


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "reqif"])
def test_peoples_columns_and_edits_stay_apart_from_attributes(suffix):
    previous = worked_in(result_with({"Load": "5 kN"}), Load="6 kN", Risk="Ours")
    amended = result_with({"Load": "5 kN"}, {"Risk": "Theirs"}, edition="Issue 2")

    first, second, *_ = rows_of(factmine.carry_over(amended, previous), suffix)

    assert (first["Load"], first["Notes"], first["Risk"]) == ("5 kN", "Load: 6 kN", "Ours")
    assert (second["Risk (document)"], "unchanged" in first.values()) == ("Theirs", True)


def test_a_rare_attribute_comes_after_the_answers():
    table = "".join(
        f"R-{n},Fan {n} shall run.,High,{'Hot' if n == 1 else ''}\n" for n in range(1, 30)
    )
    factmine.requirements(write("a.csv", f"ID,Requirement,Rank,Hazard\n{table}")).save("a.xlsx")

    header, first, *_ = openpyxl.load_workbook("a.xlsx").worksheets[0].values

    assert header.index("Rank") < header.index("Response") < header.index("Hazard")
    assert first[header.index("Hazard")] == "Hot"
