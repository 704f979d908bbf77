import datetime
import json
from pathlib import Path

import jsonschema
import openpyxl
import pymupdf
import pytest
from openpyxl.comments import Comment
from reqif.parser import ReqIFParser

import factmine
from documents import (
    SAMPLES,
    TESTS,
    claims,
    in_format,
    pdf_of,
    read,
    reqif_validation,
    resaved,
    write,
)
from factmine.exports.context import Context
from factmine.exports.sources import open_views
from workbooks import rows_of

pytestmark = pytest.mark.usefixtures("here")
HOSTILE = '=HYPERLINK("x") <b>&amp; _x0041_ \x07\x1b[31m\ufffe it shall run.'
REVISION_A = """# Pumps

## Duty

P-01 The pump shall deliver 40 bar.

P-02 The fan shall stop at night.

P-03 The lamp shall glow red.

P-04 The door shall lock itself.
"""
REVISION_B = REVISION_A.replace("40", "45").replace(
    "P-03 The lamp shall glow red.", "P-05 Spares shall be kept."
)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Return one result of each kind."""
    draft = write(tmp_path_factory.mktemp("draft") / "d.md", "The casing shall withstand 18 bar.")
    old, new, settings = (
        SAMPLES / "rev-a/pump-specification.pdf",
        SAMPLES / "rev-b/pump-specification.pdf",
        factmine.Settings(cache=False),
    )
    found = [
        factmine.requirements(new, settings=settings),
        factmine.table(
            SAMPLES / "rev-b/equipment-schedule.xlsx",
            fields=["power:quantity", "status"],
            rows=True,
            settings=settings,
        ),
        factmine.check(draft, new, settings=settings),
        factmine.compare(old, new, settings=settings),
    ]
    listed, table, checked, compared = found
    assert "Each pump shall deliver 45 L/s at a head of 58 m." in claims(listed)
    assert [fact.value for fact in table.facts] == [37] * 3
    assert [placeholder.reason for placeholder in checked.placeholders] == ["contradicted"]
    assert {change.kind for change in compared.changes} == {"added", "modified", "removed"}
    return found


@pytest.mark.parametrize(
    "suffix", ["txt", "json", "jsonl", "md", "csv", "html", "xlsx", "docx", "reqif"]
)
def test_every_kind_of_result_goes_into_every_format_with_its_coverage(suffix, results):
    for number, result in enumerate(results):
        result.save(path := Path(f"{number}.{suffix}"))

        text = read(path).text if suffix in ("xlsx", "docx") else path.read_text("utf-8")
        verdict = "partial" if result.coverage.unread_parts else "complete"
        assert ('"complete"' if "json" in suffix else f"Coverage {verdict}") in text


def test_saved_result_fits_the_published_schema_and_opens_whole(results, cli):
    schema = json.loads(cli("schema").stdout)

    assert schema == json.loads((SAMPLES.parents[1] / "docs/result.schema.json").read_text("utf-8"))
    for result in results:
        result.save("a.json")
        jsonschema.validate(json.loads(Path("a.json").read_text("utf-8")), schema)
        assert factmine.load_result("a.json") == result


@pytest.mark.needs("soffice")
@pytest.mark.parametrize("suffix", ["xlsx", "docx"])
def test_office_files_open_in_libreoffice_and_text_stays_text(suffix):
    factmine.requirements(write("a.txt", HOSTILE)).save(f"out.{suffix}")

    again = resaved(f"out.{suffix}", "csv" if suffix == "xlsx" else "txt")

    assert "<b>&amp; _x0041_ it shall run." in again.read_text("utf-8")
    assert "=HYPERLINK(" in again.read_text("utf-8")


def test_matrix_is_ready_to_work_in():
    factmine.requirements(pdf_of("in/a.pdf", "", "The pump shall run.")).save("out/m.xlsx")

    book = openpyxl.load_workbook("out/m.xlsx")
    sheet = book.worksheets[0]
    assert book.sheetnames == ["Requirements", "Placeholders", "Coverage"]
    assert (sheet.freeze_panes, bool(sheet.auto_filter.ref), sheet["A2"].alignment.wrap_text) == (
        "B2",
        True,
        True,
    )
    assert {"Owner", "Status", "Response"} < set(rows_of("out/m.xlsx")[0])
    (link,) = (cell.hyperlink for cell in sheet[2] if cell.hyperlink)
    assert (link.target.replace("\\", "/"), link.location) == ("../in/a.pdf", "page=2")


def test_fact_table_is_wide_and_typed():
    result = factmine.table(
        write("a.md", "Mass: 4.5 kg\n\nIssued: 3 May 2021"), fields=["mass:quantity", "issued:date"]
    )
    result.save("t.xlsx")

    (row,) = rows_of("t.xlsx")
    assert (row["mass"], row["mass unit"], row["mass evidence"]) == (4.5, "kg", "a.md:1")
    assert row["issued"] == datetime.datetime(2021, 5, 3)
    assert result.to_pandas()["mass"].tolist() == [4.5]


def test_notebook_display_escapes_document_text():
    assert "&lt;b&gt;&amp;amp;" in factmine.requirements(write("a.txt", HOSTILE))._repr_html_()


def work_in(path):
    """Fill a matrix in, sort it, and add a title, a column, a row, a note and a sheet."""
    book = openpyxl.load_workbook(path)
    sheet = book.worksheets[0]
    header, *rows = map(list, sheet.values)
    for row in rows:
        row[header.index("Response")] = f"Answer to {row[0]}"
        row.append(datetime.datetime(2025, 1, int(row[0][-1])))
    rows[1][header.index("Kind")] = "only advisory"
    added = [None] * (len(header) + 1)
    added[header.index("Text")], added[header.index("Owner")] = "Paint it blue.", "Site"
    sheet.delete_rows(1, sheet.max_row)
    for number, row in enumerate([["Offer 17"], [], [*header, "Due"], *reversed(rows), added], 1):
        for column, value in enumerate(row, 1):
            sheet.cell(number, column, value).hyperlink = None
    sheet["B4"].comment = Comment("Check the hinge", "")
    book.create_sheet("Prices")["A1"] = "=1+2"
    book.save(path)


@pytest.mark.needs("soffice")
@pytest.mark.parametrize("is_resaved", [False, True])
def test_nothing_a_person_typed_is_lost(is_resaved, cli):
    cli("requirements", write("a/spec.md", REVISION_A), "-o", "first.xlsx")
    ids = {row["Id"]: row["Row id"] for row in rows_of("first.xlsx")}
    work_in("first.xlsx")
    previous = resaved("first.xlsx", "xlsx", "again") if is_resaved else "first.xlsx"

    cli("requirements", write("b/spec.md", REVISION_B), "--previous", previous, "-o", "second.xlsx")
    cli("requirements", "b/spec.md", "--previous", "second.xlsx", "-o", "third.xlsx")

    for name, first_change, added in (
        ("second.xlsx", "changed", "new"),
        ("third.xlsx", "unchanged", "unchanged"),
    ):
        rows = rows_of(name)
        assert [
            (r["Id"], r["Change"], r["Response"], r["Due"] and r["Due"].day, r["Notes"])
            for r in rows
        ] == [
            ("P-01", first_change, "Answer to P-01", 1, None),
            ("P-02", "unchanged", "Answer to P-02", 2, "Kind: only advisory"),
            ("P-05", added, None, None, None),
            ("P-04", "unchanged", "Answer to P-04", 4, "Text: Check the hinge"),
            ("P-03", "vanished", "Answer to P-03", 3, None),
            (None, "vanished", None, None, "Text: Paint it blue."),
        ]
        assert (rows[0]["Row id"], rows[-1]["Owner"]) == (ids["P-01"], "Site")
        book = openpyxl.load_workbook(name)
        assert (book.worksheets[0]["A1"].value, book["Prices"]["A1"].value) == ("Offer 17", "=1+2")
        assert len(book.sheetnames) == 4


def test_answers_and_inputs_are_never_overwritten(cli):
    write("in/a.md", REVISION_A)
    for _ in range(2):
        cli("requirements", "in", "-o", "m.xlsx")
        cli("requirements", "in", "-o", "in/facts.json")
    work_in("m.xlsx")
    before = Path("m.xlsx").read_bytes()

    assert (
        "--previous, or add --force" in cli("requirements", "in", "-o", "m.xlsx", status=2).stderr
    )
    assert "would be overwritten" in cli("requirements", "in", "-o", "in/a.md", status=2).stderr
    assert Path("m.xlsx").read_bytes() == before


def test_reqif_is_valid_and_keeps_its_tree_and_its_identifiers(cli):
    cli("requirements", write("a/spec.md", f"{REVISION_A}\nP-09 {HOSTILE}"), "-o", "a.json")
    cli("export", "a.json", "-o", "a.reqif")
    cli("export", "a.json", "-o", "a.xlsx")
    cli("requirements", write("b/spec.md", REVISION_B), "--previous", "a.xlsx", "-o", "b.reqif")

    assert "0 errors, 0 schema issues found, 0 semantic issues" in reqif_validation("a.reqif")
    trees = []
    for name in ("a.reqif", "b.reqif"):
        bundle = ReqIFParser.parse(name)
        (specification,) = bundle.core_content.req_if_content.specifications
        trees.append(
            [
                (n.level, n.spec_object)
                for n in bundle.iterate_specification_hierarchy(specification)
            ]
        )
    assert [level for level, _ in trees[0]] == [1, 2, 3, 3, 3, 3, 3]
    assert trees[0][:4] == trees[1][:4]


def test_highlight_lies_on_its_words_also_on_a_turned_page(cli):
    pdf = pymupdf.open(pdf_of("plain.pdf", "Other words.\nThe pump shall run."))
    pdf[0].set_rotation(90)
    pdf.save("a.pdf")

    cli("requirements", "a.pdf", "--highlight", "marked")

    page = pymupdf.open("marked/a.highlighted.pdf")[0]
    assert [page.get_textbox(annotation.rect).strip() for annotation in page.annots()] == [
        "The pump shall run."
    ]


def test_export_does_not_box_a_page_that_has_changed(cli):
    cli("requirements", pdf_of("a.pdf", "The pump shall run."), "-o", "a.json")
    pdf_of("a.pdf", "Other words.")

    done = cli("export", "a.json", "-o", "a.html", "--highlight", "marked")

    assert "image/webp" not in Path("a.html").read_text("utf-8")
    assert "a.pdf: not highlighted" in done.stderr


def test_files_stored_in_format_version_1_still_open_whole():
    stored = TESTS / "stored"

    result = factmine.load_result(stored / "result-1.json")
    review = factmine.carry_over(result, stored / "matrix-1.xlsx").review

    assert result.model_dump(mode="json") == json.loads((stored / "result-1.json").read_bytes())
    assert [c.earlier.answers for c in review.lines.values()][:2] == [{"Response": "Agreed"}, {}]
    assert ({c.change for c in review.lines.values()}, review.vanished) == ({"unchanged"}, ())


def test_report_and_highlights_convert_nothing_again_without_the_cache(cli):
    source = in_format("pdf", "<p>The pump shall run. It is red.</p>")
    outputs = "-o", "report.html", "--highlight", "marked"

    done = cli("requirements", source, *outputs, "--no-cache", "--verbose")

    assert done.stderr.count("converting") == 1
    assert Path("report.html").exists() and len(list(Path("marked").iterdir())) == 1


def test_passage_of_evidence_is_found_in_any_order_and_at_any_distance():
    filler = "It is red. " * 900
    write("a.txt", "\n\n".join(f"Mill {n}.\n\nIt shall run.\n\n{filler}" for n in range(3)))
    found = factmine.requirements("a.txt")
    cited = [item for fact in found.facts for item in fact.evidence]

    around = open_views(
        [cited[n] for n in (2, 0, 1)], found.coverage.files, Context(), {}, examined=False
    ).around

    assert [around[item][0].split()[-1] for item in cited] == ["0.", "1.", "2."]


def test_documents_in_the_highlight_folder_are_not_silently_dropped(cli):
    pdf_of("tender/main.pdf", "The hoist shall stop at the upper limit.")
    pdf_of("tender/annex/winch.pdf", "The winch shall hold two tonnes.")

    for _ in range(2):  # The second run finds the copies that the first has made.
        done = cli("requirements", "tender", "--highlight", "tender/annex", "-f", "json")

        read = {file["source"] for file in json.loads(done.stdout)["coverage"]["files"]}
        assert read == {"tender/main.pdf", "tender/annex/winch.pdf"}
        assert {fact["source"] for fact in json.loads(done.stdout)["facts"]} == read
