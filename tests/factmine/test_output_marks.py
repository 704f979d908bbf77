"""An output is known by what is in it: as no source, and as untouched or not."""

import json
import shutil
import subprocess
from pathlib import Path

import docx
import openpyxl
import pytest
from PIL import Image

import factmine
from documents import TESTS, claims, pdf_of, resaved, write
from factmine.output_marks import is_untouched, output_in
from packing import zipped
from support.command import COMMAND, printed

pytestmark = pytest.mark.usefixtures("here")
OLD, NEW = "The lift shall carry 630 kg.", "The lift shall carry 1000 kg."
SUFFIXES = ["txt", "json", "jsonl", "md", "csv", "html", "xlsx", "docx", "reqif"]


def left_out(result):
    return [file.source for file in result.coverage.files if "outputs of factmine" in file.left_out]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_output_in_the_folder_is_filtered_out_and_named(suffix):
    factmine.requirements(write("job/spec.md", OLD)).save(f"out.{suffix}")
    Path(f"out.{suffix}").rename(f"job/renamed.{suffix}")
    write("job/spec.md", NEW)

    result = factmine.requirements("job")

    assert (claims(result), left_out(result)) == ([NEW], [f"job/renamed.{suffix}"])
    assert f"job/renamed.{suffix}" in result.notices[0]
    assert result.coverage.is_all_read


@pytest.mark.parametrize("name", [*(TESTS / "stored/hoist").glob("output.*")], ids=lambda p: p.name)
def test_an_output_of_an_earlier_release_is_known_by_its_form(name):
    assert output_in(name)


def test_stored_results_and_reviews_are_known_and_documents_are_not():
    stored = [*TESTS.glob("stored/**/*.json"), *TESTS.glob("stored/**/*.xlsx")]
    documents = [*(TESTS.parent / "corpora").rglob("*.*"), *(TESTS.parent / "docs").iterdir()]

    assert [p.name for p in stored if not output_in(p) and "storage" not in p.name] == []
    assert [path.name for path in documents if output_in(path)] == []


def test_a_document_that_quotes_an_output_is_read():
    quoted = printed("requirements", write("a.md", OLD), "-f", "markdown")
    write("job/notes.md", f"It printed:\n\n{quoted}\n{NEW}\n")

    assert NEW in claims(factmine.requirements("job"))


def test_an_output_that_is_named_is_read_also_beside_its_folder():
    factmine.requirements(write("job/spec.md", OLD)).save("job/old.md")

    for paths in (["job/old.md"], ["job/old.md", "job"]):
        result = factmine.requirements(*paths)
        assert ("job/old.md" in {fact.source for fact in result.facts}, left_out(result)) == (
            True,
            [],
        )


def test_an_output_in_an_archive_is_filtered_out():
    factmine.requirements(write("a.md", OLD)).save("m.xlsx")
    write("pack.zip", zipped({"spec.md": NEW, "m.xlsx": Path("m.xlsx").read_bytes()}))

    result = factmine.requirements("pack.zip")

    assert (claims(result), left_out(result)) == ([NEW], ["pack.zip!/m.xlsx"])


def test_copies_are_read_only_where_no_original_is():
    pdf_of("job/spec.pdf", OLD)
    printed("convert", "job", "-o", "job/text", "--draw", "job/drawn")
    printed("requirements", "job", "--highlight", "job/marked")
    pdf_of("job/spec.pdf", NEW)

    assert claims(factmine.requirements("job")) == [NEW]
    assert claims(factmine.requirements("job/text")) == [OLD]
    assert Image.open("job/drawn/spec.pdf.1.png").load()


def test_a_folder_of_results_alone_is_an_error():
    factmine.requirements(write("a.md", OLD)).save("job/m.md")

    with pytest.raises(factmine.FactmineError, match="name an output itself"):
        factmine.requirements("job")


@pytest.mark.needs("soffice")
def test_an_output_is_still_known_after_people_have_worked_in_it():
    result = factmine.requirements(write("a.md", OLD))
    for name in ("m.xlsx", "m.docx", "m.md"):
        result.save(name)
    word = docx.Document("m.docx")
    word.add_paragraph("Seen.")
    word.save("m.docx")
    openpyxl.load_workbook("m.xlsx").save("m.xlsx")
    write("m.md", Path("m.md").read_text("utf-8") + "\nSeen.\n")
    worked = [Path("m.md"), resaved("m.docx", "docx", "again"), resaved("m.xlsx", "csv")]

    assert [(bool(output_in(p)), is_untouched(p)) for p in (*worked, Path("m.xlsx"))] == [
        (True, False)
    ] * 4


def test_an_untouched_output_from_another_machine_is_replaced():
    result = factmine.requirements(write("a.md", OLD))
    result.save("theirs.csv")
    write("m.csv", Path("theirs.csv").read_bytes().replace(b"\n", b"\r\n"))  # As git checks it out.
    shutil.copy("theirs.csv", "edited.csv")
    write("edited.csv", Path("edited.csv").read_bytes().replace(b"630", b"631"))

    result.save("m.csv")

    with pytest.raises(factmine.UsageError, match="has changed since"):
        result.save("edited.csv")


def test_what_is_redirected_to_a_file_is_marked_too():
    write("job/spec.md", OLD)
    for name, job in (("c.md", ["convert"]), ("r.json", ["requirements", "-f", "json"])):
        with Path("job", name).open("wb") as file:
            subprocess.run([*COMMAND, *job, "job/spec.md"], stdout=file, check=True)

    assert left_out(factmine.requirements("job")) == ["job/c.md", "job/r.json"]
    assert json.loads(Path("job/r.json").read_text("utf-8"))["facts"][0]["claim"] == OLD
