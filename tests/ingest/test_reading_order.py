"""Our order of a page and the layout model's compete."""

import pymupdf
import pytest

from documents import read
from factmine_ingest.document import Kind
from factmine_ingest.layout.model import LaidPassage, Layer, Role, SeenRegion, TextRun
from factmine_ingest.layout.reading_order import best_order

CUT = LaidPassage(
    Kind.PARAGRAPH, [TextRun(50, 250, 100, 10, "The winch shall lift a load of")], True
)
NOTICE = LaidPassage(Kind.PARAGRAPH, [TextRun(50, 250, 300, 10, "Keep this sheet with the winch.")])
REST = LaidPassage(Kind.PARAGRAPH, [TextRun(300, 500, 100, 10, "nine hundred kilograms or more.")])


def model_that_sees(*passages):
    lines = (passage.lines[0] for passage in passages)
    regions = [SeenRegion(Role.TEXT, (own.x0, own.top, own.x1, own.bottom), []) for own in lines]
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
