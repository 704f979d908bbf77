"""A picture among digital text is read when the job can use it, and no answer is lost by that."""

import io

import docx
import pymupdf
import pytest
from docx.shared import Cm

import factmine
from documents import write
from factmine_ingest.gaps import PUT_OFF, SHARED
from factmine_ingest.read_options import Reach

pytestmark = pytest.mark.usefixtures("here")
BODY = "The housing shall be painted grey. It stands on four feet, and has a lid on top. " * 6
TEXT = ["The motor shall stop within 12 seconds.", "", "Rated power: 37 kW"]


def picture(lines, *, is_drawing=False):
    page = pymupdf.open().new_page(width=360, height=260 if is_drawing else 110)
    for n, line in enumerate(lines):
        at = (20 + 70 * n, 30 + 50 * n) if is_drawing else (20, 30 + 20 * n)
        page.insert_text(at, line, fontsize=12)
        if is_drawing:
            page.draw_circle((at[0] + 15, at[1] + 28), 18)
    return page.get_pixmap(dpi=200).tobytes("png")


def drawing():
    return picture(["Inlet", "Impeller", "Outlet", "Bearing"], is_drawing=True)


def document(name, *pictures, last=("Mass: 42 kg",)):
    if name.endswith(".docx"):
        package = docx.Document()
        for text in (BODY, *last):
            package.add_paragraph(text)
        for picture_bytes in pictures:
            package.add_picture(io.BytesIO(picture_bytes), Cm(12))
        package.save(name)
        return name
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_textbox((60, 60, 540, 215), "\n\n".join([BODY, *last]), fontsize=10)
    for n, picture_bytes in enumerate(pictures):
        page.insert_image((60, 220 + 290 * n, 420, 480 + 290 * n), stream=picture_bytes)
    pdf.save(name)
    return name


def left_out(result):
    return {what for file in result.coverage.files for what in file.left_out}


@pytest.fixture(params=["pdf", "docx"])
def suffix(request):
    return request.param


@pytest.fixture
def pump(suffix):
    return document(f"pump.{suffix}", picture(TEXT), drawing())


def test_requirements_reads_a_picture_of_text_and_counts_a_drawing(pump):
    found = factmine.requirements(pump)

    assert any(TEXT[0] in fact.claim for fact in found.facts)
    assert left_out(found) == {PUT_OFF[Reach.ALL]}


def test_table_reads_pictures_only_while_a_field_is_open(pump):
    filled = factmine.table(pump, fields=["mass:quantity"])
    pictured = factmine.table(pump, fields=["mass:quantity", "rated power:quantity"])

    assert ([fact.value for fact in filled.facts], left_out(filled)) == ([42], {*PUT_OFF.values()})
    assert [fact.value for fact in pictured.facts] == [42, 37]


def test_every_picture_is_read_before_a_field_is_called_absent(pump):
    found = factmine.table(pump, fields=["sound level:quantity:dB"])

    assert ([p.reason for p in found.placeholders], left_out(found)) == (["not_stated"], set())


@pytest.mark.needs("tesseract")
def test_each_other_job_finds_what_stands_only_in_a_picture(pump):
    draft, tender = (
        write("draft.md", TEXT[0]),
        write("t.md", "Rated power shall be at least 30 kW."),
    )

    assert [fact.value for fact in factmine.ask("What is the rated power?", pump).facts] == [37]
    assert [a.verdict for a in factmine.assess(tender, pump).assessments] == ["met"]
    assert [fact.claim for fact in factmine.check(draft, pump).facts] == [TEXT[0]]
    assert "Impeller" in factmine.search("impeller", pump).passages[0].text


@pytest.mark.parametrize("is_one_converted", [False, True])
def test_compare_reads_only_the_pictures_that_differ(suffix, is_one_converted):
    same = picture(["The lid shall open to the left side."])
    old = document(f"old.{suffix}", same, picture(TEXT))
    new = document(f"new.{suffix}", same, picture([TEXT[0].replace("12", "45"), *TEXT[1:]]))
    if is_one_converted:
        factmine.convert(old)

    found = factmine.compare(old, new)

    assert [change.summary for change in found.changes] == ["12 seconds → 45 seconds"]
    assert (left_out(found), found.coverage.is_all_read) == ({SHARED}, True)


def test_what_was_read_later_serves_the_next_job(pump):
    factmine.convert(pump)

    found = factmine.table(pump, fields=["mass:quantity"])

    assert ([fact.value for fact in found.facts], left_out(found)) == ([42], set())


@pytest.mark.needs("tesseract")
def test_a_drawing_that_was_read_earlier_is_no_part_of_a_requirement(suffix):
    duties = [f"REQ-{n}: The pump {n} shall be built from these parts:" for n in (1, 2, 3)]
    name = document(f"a.{suffix}", drawing(), last=duties)
    assert "Impeller" in factmine.convert(name).documents[0].markdown

    found = factmine.requirements(name)

    assert found.facts[-1].claim == "The pump 3 shall be built from these parts:"
    assert left_out(found) == {PUT_OFF[Reach.ALL]}


def test_a_word_file_of_nothing_but_pictures_is_read_as_a_scan():
    package = docx.Document()
    package.add_picture(io.BytesIO(drawing()), Cm(12))
    package.save("a.docx")

    assert left_out(factmine.table("a.docx", fields=["inlet"])).isdisjoint(PUT_OFF.values())
    assert "Impeller" in factmine.convert("a.docx").documents[0].markdown
