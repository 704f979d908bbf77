"""Columns, lists, tables, charts and margins, told apart on real PDF pages."""

from pathlib import Path

import pymupdf
import pytest
from PIL import Image

from documents import lay_out, read, save, tables_of
from factmine_ingest.document import Kind
from factmine_ingest.layout import pages
from factmine_ingest.layout.page_model import Role
from factmine_ingest.readers.pdf.layout_model import regions_in

pytestmark = pytest.mark.usefixtures("here")
RULED = "table {border-collapse: collapse} td, th {border: 1px solid black; padding: 3px}"
PROSE = "The pumps lift water to the reservoir by day and by night, and rest in turn."


def page_of(*placed, pdf=None, size=10):
    """Each of `placed` is x, y and text."""
    pdf = pymupdf.open() if pdf is None else pdf
    page = pdf.new_page()
    for x, y, text in placed:
        page.insert_text((x, y), text, fontsize=size)
    return pdf, page


def grid(rows, xs, top=200, pitch=15):
    return [
        (x, top + pitch * n, cell)
        for n, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=True)
        if cell
    ]


def texts(document, kind):
    return [document[block.span] for block in document.blocks if block.kind is kind]


def filled_rows(document):
    return [[document[cell] for cell in b.filled] for b in document.blocks if b.cells]


def test_merged_cells_fill_each_place_that_they_cover():
    rows = [
        ("Parameter", "Limit", ""),
        ("", "Min", "Max"),
        ("Flow", "10", "20"),
        ("", "12", "24"),
    ]
    pdf, page = page_of(*grid(rows, (105, 205, 305), top=214, pitch=20))
    page.draw_rect((100, 200, 400, 280))
    page.draw_line((200, 200), (200, 280))
    page.draw_line((300, 220), (300, 280))
    for left, y in (200, 220), (100, 240), (200, 260):
        page.draw_line((left, y), (400, y))

    document = read(save(pdf, "a.pdf"))

    assert filled_rows(document) == [
        ["Parameter", "Limit", "Limit"],
        ["Parameter", "Min", "Max"],
        ["Flow", "10", "20"],
        ["Flow", "12", "24"],
    ]
    assert document.tables[0].header == document.blocks[:2]


def test_a_title_over_unruled_columns_names_each_of_them():
    rows = [
        ("", "2031", "2030", "2031", "2030"),
        ("Sales", "1,200", "1,100", "3,500", "3,250"),
        ("Costs", "1,800", "1,750", "2,400", "2,300"),
        ("Taxes", "1,110", "1,105", "1,330", "1,320"),
    ]
    titles = (252, 185, "Third quarter"), (394, 185, "Nine months")
    pdf, page = page_of(*titles, *grid(rows, (72, 235, 305, 375, 445)))
    page.draw_line((228, 189), (336, 189))
    page.draw_line((368, 189), (476, 189))

    found = filled_rows(read(save(pdf, "a.pdf")))

    assert found[0][1:] == ["Third quarter", "Third quarter", "Nine months", "Nine months"]
    assert found[1:] == [list(row) for row in rows]


def test_a_cell_keeps_the_lines_that_its_writer_broke():
    html = """<table><tr><th>Tag</th><th>Duty</th></tr>
        <tr><td>P-1</td><td>Lift<br>Drain</td></tr>
        <tr><td>P-2</td><td>Stands by for the other pump at night</td></tr></table>"""

    assert filled_rows(read(save(lay_out(html, RULED), "a.pdf")))[1] == ["P-1", "Lift\nDrain"]


def test_a_nested_list_with_hanging_numbers_is_no_table():
    items = [
        (72, "A.", "Submit these before the work begins:"),
        (100, "1.", "Product data for each valve."),
        (100, "2.", "Drawings of each support:"),
        (128, "a.", "Show the loads."),
        (128, "b.", "Show the fixings."),
        (72, "B.", "Keep one copy on the site."),
    ]
    placed = [
        piece
        for n, (x, mark, text) in enumerate(items)
        for piece in ((x, 200 + 16 * n, mark), (x + 28, 200 + 16 * n, text))
    ]

    document = read(save(page_of(*placed)[0], "a.pdf"))

    assert [document[block.span] for block in document.blocks] == [f"{m} {t}" for _, m, t in items]


def test_columns_in_capitals_are_read_one_after_the_other():
    left = "THE SELLER GIVES NO WARRANTY OF ANY", "KIND FOR GOODS THAT THE BUYER HAS", "ALTERED."
    right = "THE BUYER BEARS ALL COSTS OF RETURN", "AND OF ANY TEST THAT FINDS NO", "FAULT."
    pdf, _ = page_of(*grid(zip(left, right, strict=True), (60, 310), pitch=12))

    assert texts(read(save(pdf, "a.pdf")), Kind.PARAGRAPH) == [" ".join(left), " ".join(right)]


def test_the_ticks_of_a_chart_are_a_figure_and_no_table():
    ticks = [(84, 403 - 40 * n, str(20 * n)) for n in range(6)]
    ticks += [(98 + 50 * n, 414, str(n + 1)) for n in range(6)]
    pdf, page = page_of((72, 120, PROSE), *ticks, (180, 430, "Speed (m/s)"), size=8)
    for n in range(6):
        page.draw_line((100, 400 - 40 * n), (350, 400 - 40 * n))
        page.draw_line((100 + 50 * n, 200), (100 + 50 * n, 400))

    document = read(save(pdf, "a.pdf"))

    assert not filled_rows(document)
    assert {"100", "6"} <= set(" ".join(texts(document, Kind.FIGURE)).split())
    assert texts(document, Kind.PARAGRAPH)[0] == PROSE


@pytest.mark.parametrize("count", [1, 4])
def test_a_running_footer_is_kept_once_and_outside_the_body(count):
    pdf = pymupdf.open()
    for number in range(count):
        body = [(72, 200 + 30 * n, f"Pump {number}{n} rests in turn.") for n in range(6)]
        _, page = page_of(*body, pdf=pdf)
        page.insert_text((72, 815), "Revised 3 May 2031", fontsize=8)
        page.insert_text((500, 815), f"Page {number + 1}", fontsize=8)

    document = read(save(pdf, "a.pdf"))

    assert texts(document, Kind.MARGIN) == ["Revised 3 May 2031"]
    assert document.text.count("Revised") == 1


def test_words_that_layout_loses_are_kept_in_doubt(monkeypatch):
    pdf, _ = page_of((72, 200, PROSE), (72, 300, "The valve shall close."))
    monkeypatch.setattr(pages, "settled", lambda parts, *_: parts[:1])

    document = read(save(pdf, "a.pdf"))

    assert texts(document, Kind.PARAGRAPH) == [PROSE, "The valve shall close."]
    assert [document[caveat.span] for caveat in document.caveats] == ["The valve shall close."]


def test_a_page_on_which_layout_fails_keeps_its_lines_in_doubt(monkeypatch):
    monkeypatch.setattr(pages, "settled", lambda *_: [][0])

    document = read(save(page_of((72, 200, PROSE))[0], "a.pdf"))

    assert [(document[c.span], c.is_grave) for c in document.caveats] == [(PROSE, True)]


def test_the_layout_model_sees_the_part_that_it_is_asked_about_and_no_other():
    rows = [("Model", "Flow", "Mass"), *((f"A {n}", f"{n}2.5", f"1{n}0") for n in range(8))]
    _, page = page_of((72, 100, PROSE), *grid(rows, (72, 200, 320), top=400))
    whole = page.rect

    (region,) = regions_in(page, (72, 390, 350, 525))

    assert (region.role, len(region.walls)) == (Role.TABLE, 2)
    assert region.box[1] > 380
    assert page.rect == whole


def test_pymupdf_still_finds_its_own_layout_after_ours():
    _, page = page_of((72, 100, PROSE))
    regions_in(page, (72, 80, 500, 120))

    page.get_layout()

    assert page.layout_information


def test_columns_that_stay_in_doubt_put_a_caveat_on_their_text(monkeypatch):
    left = [f"Each pump of line {n} runs by day." for n in range(4)]
    right = [f"No valve of line {n} opens at night." for n in range(4)]
    pdf, _ = page_of(*grid(zip(left, right, strict=True), (60, 310)))
    monkeypatch.setattr("factmine_ingest.readers.pdf.layout_model.regions_in", lambda *_: [])

    document = read(save(pdf, "a.pdf"))

    assert document.blocks
    assert all(document.caveats_on(block.span) for block in document.blocks)


def test_draw_writes_each_page_with_its_blocks_outlined(cli):
    pdf, _ = page_of((72, 200, PROSE))
    save(page_of((72, 200, "The valve shall close."), pdf=pdf)[0], "a.pdf")

    cli("convert", "a.pdf", "--draw", "pages")

    assert sorted(path.name for path in Path("pages").iterdir()) == ["a.pdf.1.png", "a.pdf.2.png"]
    colours = Image.open("pages/a.pdf.1.png").convert("RGB").getcolors(100_000)
    assert any(blue > red + 100 for _, (red, _, blue) in colours)


def test_an_empty_column_keeps_its_title():
    rows = [
        ("Tag", "Duty", "Day", "Night", "Spare"),
        ("P-1", "Lifts water to the reservoir", "", "yes", ""),
        ("P-2", "Drains the sump after rain", "", "no", ""),
    ]
    pdf, page = page_of(*grid(rows, (72, 120, 300, 340, 390), pitch=20))
    page.draw_line((70, 205), (430, 205))

    assert filled_rows(read(save(pdf, "a.pdf"))) == [list(row) for row in rows]


def test_a_list_beside_a_table_is_no_column_of_it():
    rows = [(f"Limit {name}", f"{n + 1}0", "bar") for n, name in enumerate("ABCDEF")]
    notes = [(420, 203 + 13 * n, f"Quiet running {n}") for n in range(8)]
    pdf, page = page_of(*grid(rows, (72, 250, 330), pitch=20), *notes)
    for n in range(6):
        page.draw_line((70, 206 + 20 * n), (380, 206 + 20 * n))

    assert filled_rows(read(save(pdf, "a.pdf"))) == [list(row) for row in rows]


def test_a_wrapped_label_is_not_spliced_with_its_value():
    rows = [
        ("Special hazards during", ": Vapour may flash back."),
        ("firefighting", "  Keep clear."),
    ]

    found = filled_rows(read(save(page_of(*grid(rows, (72, 250), pitch=12))[0], "a.pdf")))

    assert [[" ".join(cell.split()) for cell in row] for row in found] == [
        ["Special hazards during firefighting", "Vapour may flash back. Keep clear."]
    ]


def test_a_value_padded_with_spaces_stays_in_its_column():
    rows = [("Flow", "at 20 °C", "120"), ("Head", "at 25 °C", "45"), ("Mass", "dry", "310")]
    padded = (72, 245, "Power"), (150, 245, "at 30 °C"), (200, 245, " " * 36 + "37")

    found = filled_rows(read(save(page_of(*grid(rows, (72, 150, 300)), *padded)[0], "a.pdf")))

    assert found[-1] == ["Power", "at 30 °C", "37"]


def ruled(page, xs, ys):
    for x in xs:
        page.draw_line((x, ys[0]), (x, ys[-1]))
    for y in ys:
        page.draw_line((xs[0], y), (xs[-1], y))


def test_values_stacked_in_one_drawn_row_become_a_row_each():
    stacked = [("", "5", "T = 20 °C"), ("", "500", "T = 90 °C")]
    pdf, page = page_of(
        *grid([("Property", "Max", "Condition"), ("Mass", "12", "dry")], (105, 205, 305), 214, 20),
        *grid(stacked, (105, 205, 305), 252, 12),
        (105, 258, "Leak rate"),
    )
    ruled(page, (100, 200, 300, 400), (200, 220, 240, 270))

    assert filled_rows(read(save(pdf, "a.pdf")))[2:] == [
        ["Leak rate", "5", "T = 20 °C"],
        ["Leak rate", "500", "T = 90 °C"],
    ]


def test_titles_that_share_a_drawn_cell_each_have_a_column():
    rows = [("Property", "Min", "Typ", "Max"), ("Mass", "", "", "12"), ("Flow", "", "7", "")]
    pdf, page = page_of(*grid(rows, (105, 205, 265, 325), 214, 20))
    ruled(page, (100, 200, 400), (200, 220, 240, 260))

    assert filled_rows(read(save(pdf, "a.pdf"))) == [list(row) for row in rows]


def test_numbered_titles_that_keep_step_with_the_pages_stay_in_the_body():
    pdf = pymupdf.open()
    for n in range(8):
        page_of((270, 100, f"Article {n + 30}"), (72, 160, f"Pump {n} rests in turn."), pdf=pdf)

    document = read(save(pdf, "a.pdf"))

    assert not texts(document, Kind.MARGIN)
    assert all(f"Article {n + 30}" in document.text for n in range(8))


def test_drawn_bullets_begin_items():
    items = ["Pumps that lift the water to the reservoir", "Valves that hold it there", "Gauges"]
    pdf, page = page_of(*((90, 200 + 12 * n, item) for n, item in enumerate(items)))
    for n in range(3):
        page.draw_circle((82, 197 + 12 * n), 1.7, color=None, fill=(0, 0, 0))

    assert texts(read(save(pdf, "a.pdf")), Kind.ITEM) == items


def test_the_labels_of_a_drawing_stay_out_of_the_prose():
    labels = [(150, 215, "20.2 max"), (245, 250, "11.5"), (150, 300, "2.54")]
    pdf, page = page_of((72, 120, PROSE), *labels, (72, 400, PROSE))
    page.draw_rect((110, 220, 240, 288))
    for x in (130, 170, 210):
        page.draw_circle((x, 270), 9)

    document = read(save(pdf, "a.pdf"))

    assert texts(document, Kind.FIGURE) == ["20.2 max\n11.5\n2.54"]
    assert texts(document, Kind.PARAGRAPH) == [PROSE, PROSE]


def test_lists_with_tiny_drawn_bullets_stand_side_by_side():
    lists = [
        ["Quiet at every speed", "Starts in deep frost", "Needs no oil at all"],
        ["Mounts on any wall", "Opens with one key", "Ships in two days"],
    ]
    placed = grid(zip(*lists, strict=True), (100, 320))
    pdf, page = page_of(*placed)
    for x, y, _ in placed:
        page.draw_circle((x - 5, y - 3), 0.85, color=None, fill=0)

    assert texts(read(save(pdf, "a.pdf")), Kind.ITEM) == [*lists[0], *lists[1]]


def test_two_tables_that_are_ruled_only_across_do_not_fuse():
    left = [("Rating", "12 A"), ("Voltage", "250 V"), ("Power", "280 W"), ("Gap", "3 mm")]
    right = [("Operate", "8 ms"), ("Release", "5 ms"), ("Weight", "9 g"), ("Height", "15 mm")]
    right += [("Width", "19 mm")]
    pdf, page = page_of(*grid(left, (72, 200), pitch=20), *grid(right, (320, 450), pitch=20))
    for start, count in (70, 4), (318, 5):
        for n in range(count):
            page.draw_line((start, 205 + 20 * n), (start + 215, 205 + 20 * n))

    assert sorted(tables_of(save(pdf, "a.pdf"))) == [
        list(map(list, rows)) for rows in (right, left)
    ]


def test_wide_cells_that_are_centred_stay_in_their_columns():
    rows = [("Model", "K-1", "K-2"), *[(f"Limit {n}", "4", "6") for n in "ABCDEFGH"]]
    rows += [("Range", "330-800", "380-800"), ("Mass", "7", "9")]
    placed = [
        (x - pymupdf.get_text_length(text, fontsize=10) / 2 if x > 100 else x, y, text)
        for x, y, text in grid(rows, (100, 220, 275))
    ]

    assert tables_of(save(page_of(*placed)[0], "a.pdf")) == [list(map(list, rows))]
