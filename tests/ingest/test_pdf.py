import io

import pymupdf
import pytest
from PIL import Image

import factmine
from documents import add_scan, lay_out, markdown_of, pdf_of, picture_of, read, save, write
from factmine_ingest.document import Span
from factmine_ingest.read_options import Ocr

pytestmark = pytest.mark.usefixtures("here")
SEEN = "The valve shall close within 5 s."


def test_headings_lists_and_tables_keep_their_structure():
    html = """<h1>1 Duty</h1><p>The pumps lift water to the reservoir by day and by night.</p>
        <h2>1.1 Limits</h2><ul><li>Flow is limited.</li><li>Head is limited.</li></ul>
        <table><tr><th>Tag</th><th>Power</th></tr><tr><td>P-1</td><td>37 kW</td></tr></table>"""

    lines = markdown_of(save(lay_out(html), "a.pdf")).splitlines()

    assert [line for line in lines if line] == [
        "<!-- page 1 -->",
        "# 1 Duty",
        "The pumps lift water to the reservoir by day and by night.",
        "## 1.1 Limits",
        "- Flow is limited.",
        "- Head is limited.",
        "| Tag | Power |",
        "| --- | --- |",
        "| P-1 | 37 kW |",
    ]


def test_unruled_table_keeps_its_rows():
    pdf = pymupdf.open()
    page = pdf.new_page()
    rows = [("Model", "Flow", "Mass"), ("A 10", "12.5", "140"), ("A 20", "25.0", "215")]
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            page.insert_text((72 + 110 * x, 200 + 16 * y), cell)

    assert "| A 10 | 12.5 | 140 |\n| A 20 | 25.0 | 215 |" in markdown_of(save(pdf, "a.pdf"))


@pytest.mark.parametrize("how", ["white", "off-page", "unpainted", "covered", "tiny", "layer off"])
def test_text_that_a_reader_cannot_see_is_left_out(how):
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((72, 200), SEEN)
    options = {
        "white": {"color": (1, 1, 1)},
        "unpainted": {"render_mode": 3},
        "tiny": {"fontsize": 0.5},
        "layer off": {"oc": pdf.add_ocg("draft", on=False)},
    }.get(how, {})
    page.insert_text((72, 2000 if how == "off-page" else 300), "It shall be free.", **options)
    if how == "covered":
        page.draw_rect((60, 280, 400, 320), fill=(1, 1, 1), color=None)

    assert read(save(pdf, "a.pdf")).text == SEEN


@pytest.mark.parametrize("ground", ["fill", "image"])
def test_white_text_on_a_dark_ground_is_kept(ground):
    pdf = pymupdf.open()
    page = pdf.new_page()
    if ground == "fill":
        page.draw_rect((60, 180, 400, 220), fill=(0, 0, 0.4))
    else:
        Image.new("RGB", (34, 4), "navy").save(png := io.BytesIO(), "PNG")
        page.insert_image((60, 180, 400, 220), stream=png.getvalue())
    page.insert_text((72, 204), SEEN, color=(1, 1, 1))

    assert read(save(pdf, "a.pdf")).text == SEEN


def test_check_boxes_show_their_state():
    pdf = pymupdf.open()
    page = pdf.new_page()
    for y, (label, ticked) in enumerate([("Outdoor use", True), ("Marine use", False)]):
        box = pymupdf.Widget()
        box.field_type, box.field_name = pymupdf.PDF_WIDGET_TYPE_CHECKBOX, label
        box.rect, box.field_value = pymupdf.Rect(72, 190 + 30 * y, 83, 201 + 30 * y), ticked
        page.add_widget(box)
        page.insert_text((88, 200 + 30 * y), label)

    assert read(save(pdf, "a.pdf")).text.split("\n\n") == ["☒ Outdoor use", "☐ Marine use"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_box_lies_over_its_words_on_the_displayed_page(rotation):
    pdf = pymupdf.open(pdf_of("upright.pdf", SEEN))
    pdf[0].set_rotation(rotation)
    document = read(save(pdf, "a.pdf"))

    (place,) = document.locate(Span(0, len(SEEN)))

    words = pdf[0].search_for(SEEN)[0] * pdf[0].rotation_matrix
    assert place.box == pytest.approx(tuple(words), abs=3.5)


def test_damaged_page_is_a_gap_and_the_rest_is_kept():
    pdf = pymupdf.open(
        pdf_of("sound.pdf", "Alpha shall run.", "Beta shall run.", "Gamma shall run.")
    )
    (contents,) = pdf[1].get_contents()
    pdf.update_stream(contents, b"\x78\x9c not deflate at all", compress=False)
    pdf.xref_set_key(contents, "Filter", "/FlateDecode")

    document = read(save(pdf, "a.pdf"))

    assert document.text == "Alpha shall run.\n\nGamma shall run."
    assert [gap.numbers for gap in document.gaps] == [(2,)]


def test_unread_last_page_is_marked_in_the_markdown():
    pdf = add_scan(pymupdf.open(pdf_of("text.pdf", SEEN)), picture_of(f"<p>{SEEN}</p>"))

    conversion = factmine.convert(save(pdf, "a.pdf"), settings=factmine.Settings(ocr=Ocr.NEVER))

    assert conversion.documents[0].markdown.endswith("<!-- page 2 was not read in full -->\n")


def test_long_file_is_shared_out_and_joined_in_order():
    pages = [f"Unit {n} shall run for {n * 7} hours." for n in range(1, 521)]

    result = factmine.requirements(pdf_of("long.pdf", *pages))

    assert [(f.claim, f.evidence_path) for f in result.facts] == [
        (text, f"long.pdf#page={n}") for n, text in enumerate(pages, start=1)
    ]


def test_unselected_pages_are_filtered_out_and_no_gap():
    path = pdf_of("a.pdf", *(f"Unit {n} shall run." for n in range(1, 6)))

    result = factmine.requirements(path, settings=factmine.Settings(pages="2,4-"))

    assert [fact.evidence_path[-1] for fact in result.facts] == ["2", "4", "5"]
    assert result.coverage.files[0].states == {"examined": 3, "filtered_out": 2}
    assert result.coverage.complete


def test_password_opens_a_locked_file_and_leaves_no_copy_in_the_cache(private_cache):
    path = pdf_of("a.pdf", SEEN, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")

    result = factmine.requirements(path, settings=factmine.Settings(password="sesame"))

    assert [fact.claim for fact in result.facts] == [SEEN]
    assert [path for path in private_cache.rglob("*") if path.is_file()] == []


def test_cut_file_is_never_complete():
    whole = pdf_of("whole.pdf", *(f"Unit {n} shall run." for n in range(30))).read_bytes()

    assert read(write("a.pdf", whole[: len(whole) // 2])).gaps


def test_underlined_word_does_not_part_a_wrapped_header():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((400, 88), "Rated")
    page.draw_line((400, 90), (400 + pymupdf.get_text_length("Rated"), 90), width=0.5)
    rows = [("Part", "Maker", "power"), ("Pump", "Alder", "37"), ("Fan", "Birch", "4")]
    for base, row in zip((101, 122, 142), rows, strict=True):
        for left, text in zip((72, 240, 400), row, strict=True):
            page.insert_text((left, base), text)
    page.draw_line((70, 107), (460, 107), width=0.5)

    assert "| Part | Maker | Rated power |" in markdown_of(save(pdf, "a.pdf"))
