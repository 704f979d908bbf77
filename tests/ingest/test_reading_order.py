"""Our order of a page and the layout model's compete."""

import pymupdf
import pytest

from documents import read, save
from factmine_ingest.document import Kind
from factmine_ingest.layout.page_model import LaidPassage, Layer, Role, SeenRegion, TextRun
from factmine_ingest.layout.reading_order import best_order

CUT = LaidPassage(
    Kind.PARAGRAPH, [TextRun(50, 250, 100, 10, "The winch shall lift a load of")], True
)
NOTICE = LaidPassage(Kind.PARAGRAPH, [TextRun(50, 250, 300, 10, "Keep this sheet with the winch.")])
REST = LaidPassage(Kind.PARAGRAPH, [TextRun(300, 500, 100, 10, "nine hundred kilograms or more.")])


def model_that_sees(*passages):
    lines = (passage.lines[0] for passage in passages)
    regions = [
        SeenRegion(Role.TEXT, (line.x0, line.top, line.x1, line.bottom), []) for line in lines
    ]
    return Layer([], [], [], 800, ask_model=lambda box: regions)


@pytest.mark.parametrize(
    ("seen", "best"),
    [((CUT, REST, NOTICE), [CUT, REST, NOTICE]), ((REST, NOTICE, CUT), [CUT, NOTICE, REST])],
)
def test_the_models_order_wins_only_where_more_sentences_run_on(seen, best):
    assert best_order([CUT, NOTICE, REST], model_that_sees(*seen)) == best


def test_a_column_that_starts_higher_and_a_heading_under_both_keep_their_places(tmp_path):
    left = ["The winch shall lift a load of nine hundred"] + [
        "kilograms and hold it for an hour or"
    ] * 4
    right = ["The rope shall be made of steel wire and be"] + [
        "greased along its length once a week"
    ] * 3
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((60, 130), left, fontsize=10)
    page.insert_text((310, 105), right, fontsize=10)
    page.insert_text((60, 230), "Contact", fontsize=16)
    page.insert_text((60, 255), "Write to the works " * 5, fontsize=10)
    pdf.save(tmp_path / "a.pdf")

    text = " ".join(read(tmp_path / "a.pdf").text.split())

    assert text.startswith(" ".join([*left, *right, "Contact"]))


def test_the_ticks_of_a_second_axis_stay_in_their_chart(tmp_path):
    pdf = pymupdf.open()
    page = pdf.new_page()
    for step in range(6):
        page.insert_text((80, 100 + 25 * step), str(90 - 10 * step), fontsize=8)
        page.insert_text((262, 100 + 25 * step), str(300 - 25 * step), fontsize=8)
        page.insert_text((95 + 30 * step, 238), str(10 + 5 * step), fontsize=8)
    pdf.save(tmp_path / "a.pdf")

    assert [block.kind for block in read(tmp_path / "a.pdf").blocks] == [Kind.FIGURE]


def test_a_list_with_a_tab_in_each_item_is_no_table(tmp_path):
    pdf = pymupdf.open()
    page = pdf.new_page()
    items = {"Standard": "0 to 70 C", "Industrial": "-40 to 85 C"}
    for y, (name, value) in zip((100, 114), items.items(), strict=True):
        page.insert_text((90, y), f"· {name}", fontsize=10)
        page.insert_text((200, y), value, fontsize=10)
    pdf.save(tmp_path / "a.pdf")

    document = read(tmp_path / "a.pdf")

    assert [(block.kind, document[block.span]) for block in document.blocks] == [
        (Kind.ITEM, f"{name} {value}") for name, value in items.items()
    ]


def test_a_sign_that_is_drawn_after_its_line_stands_in_its_place(here):
    pdf = pymupdf.open()
    page, left = pdf.new_page(), "The gap shall be "
    x = 72 + pymupdf.get_text_length(left, fontsize=11)
    page.insert_text((72, 200), left, fontsize=11)
    page.insert_text((x + 6.5, 200), "2 mm at each joint.", fontsize=11)
    page.insert_text((x, 200), "<", fontsize=11)

    assert read(save(pdf, "a.pdf")).text == "The gap shall be <2 mm at each joint."


def test_a_footer_with_its_page_number_is_no_row_of_the_table_above_it(here):
    pdf = pymupdf.open()
    for number in range(1, 5):
        page = pdf.new_page(width=842, height=595)
        for row in range(20):
            page.insert_text((72, 100 + 22 * row), f"Winch {number}{chr(65 + row)}", fontsize=10)
            page.insert_text((500, 100 + 22 * row), f"{number * 97 + row} kg", fontsize=10)
        page.insert_text((72, 545), "Harbour Works Limited", fontsize=10)
        page.insert_text((500, 545), f"Page {number}", fontsize=10)

    document = read(save(pdf, "a.pdf"))

    assert [b.kind for b in document.blocks if "Harbour" in document[b.span]] == [Kind.MARGIN]
