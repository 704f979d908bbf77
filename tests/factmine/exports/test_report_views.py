from base64 import b64decode
from pathlib import Path

import numpy
import openpyxl
import pymupdf
import pytest
from playwright.sync_api import expect

import factmine
from documents import html_table, in_format, lay_out, pdf_of, save, scan_of, write

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.needs("chromium")]
PUMP, FAN = "The pump shall deliver 40 bar.", "The fan shall stop at night."
PROSE = f"<p>It is a little mill. {PUMP} We like it.</p>"
BOXES = """boxes => boxes.map(box => {
  const [own, sheet] = [box, box.closest(".sheet")].map(node => node.getBoundingClientRect());
  return [own.left - sheet.x, own.top - sheet.y, own.right - sheet.x, own.bottom - sheet.y]
    .map(length => length / sheet.width);
})"""


def boxed(page, pdf, pane=0):
    """Return the words that the file itself has under the pane's boxes."""
    sheet = pymupdf.open(pdf)[0]
    shares = page.locator(".pane").nth(pane).locator(".box:not(.context)").evaluate_all(BOXES)
    boxes = [pymupdf.Rect(box) * sheet.rect.width * sheet.derotation_matrix for box in shares]
    words = [(pymupdf.Rect(word[:4]), word[4]) for word in sheet.get_text("words")]
    return " ".join(text for at, text in words if any((at.tl + at.br) / 2 in b for b in boxes))


def decided(page):
    return page.locator("#list li:has(.badge:text-matches('^(accepted|rejected)$'))")


def is_in_sight(inner, outer):
    a, b = inner.bounding_box(), outer.bounding_box()
    return all(
        b[at] - 1 <= a[at] and a[at] + a[size] <= b[at] + b[size] + 1
        for at, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize("rotation", [0, 90, 180])
def test_box_holds_the_sentence_and_not_its_neighbours(rotation, report):
    pdf = lay_out(PROSE, margin=200)
    pdf[0].set_rotation(rotation)
    page = report(factmine.requirements(save(pdf, "a.pdf")))

    assert boxed(page, "a.pdf") == PUMP


@pytest.mark.parametrize("angle", [0, 2, 90])
def test_box_on_a_scan_is_as_long_as_its_sentence(angle, report):
    page = report(factmine.requirements(scan_of("a.pdf", PROSE, angle=angle)))

    (shares,) = page.locator(".box").evaluate_all(BOXES)
    paper, upright = pymupdf.open("a.pdf")[0].rect, lay_out(PROSE)[0]
    box, (printed,) = pymupdf.Rect(shares) * paper.width, upright.search_for(PUMP)
    centre = (printed.tl + printed.br - upright.rect.br) / 2 * pymupdf.Matrix(-angle) + paper.br / 2
    assert max(box.width, box.height) == pytest.approx(printed.width, abs=4)
    assert abs((box.tl + box.br) / 2 - centre) < 4


def test_picture_is_the_page_in_four_shades_of_each_colour(report):
    tinted = '<p style="color:red">Red.</p><p>Black.</p><p style="background:#0cf">On blue.</p>'
    pdf = lay_out(PROSE + tinted)
    page = report(factmine.requirements(save(pdf, "a.pdf")))

    address = page.locator(".sheet img[src]").first.get_attribute("src")
    shown = pymupdf.Pixmap(b64decode(address.partition(",")[2])).pil_image().convert("RGB")
    zoom = shown.height / pdf[0].rect.height
    printed = pdf[0].get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).pil_image()
    assert numpy.abs(numpy.asarray(shown, int) - numpy.asarray(printed, int)).max() < 60


def test_highlighted_copy_marks_the_sentence_alone():
    factmine.save_highlights(factmine.requirements(in_format("pdf", PROSE)), Path("marked"))

    sheet = pymupdf.open(*Path("marked").iterdir())[0]
    ends = [x for x, _ in next(sheet.annots()).vertices]
    (printed,) = sheet.search_for(PUMP)
    assert (min(ends), max(ends)) == pytest.approx((printed.x0, printed.x1), abs=1)


def records(priority):
    return "".join(
        f"<p>SYS-00{n} Fan {n}</p><p>The fan shall spin at {n} Hz.</p><p>Priority: {rank}</p>"
        for n, rank in enumerate(("Should", priority, "Should"), 1)
    )


EDITS = {
    "words": (lambda value: PROSE.replace("40", value), "40", "45"),
    "cell": (
        lambda value: html_table(["Part", "Min", "Max"], ["Bolt", "5", value], ["Nut", "3", "4"]),
        "5",
        "7",
    ),
    "attribute": (
        lambda value: html_table(
            ["ID", "Text", "Priority"], ["R-1", PUMP, value], ["R-2", FAN, "Low"]
        ),
        "Low",
        "High",
    ),
    "record": (records, "Could", "Must"),
}


@pytest.mark.parametrize("suffix", ["pdf", "html"])
@pytest.mark.parametrize("edit", EDITS)
def test_comparison_marks_only_what_changed(edit, suffix, report):
    content, *values = EDITS[edit]
    files = [
        in_format(suffix, content(value), name) for value, name in zip(values, "ab", strict=True)
    ]
    page = report(factmine.compare(*files))

    if suffix == "pdf":
        assert [boxed(page, file, pane) for pane, file in enumerate(files)] == values
    else:
        expect(page.locator(".passage :is(del, ins)")).to_have_text(values)


def test_what_was_removed_is_called_so_and_can_be_searched_for(report):
    old = write("a.txt", f"{PUMP}\n\n{FAN}\n\nThe gate shall close slowly behind a lorry.")
    page = report(
        factmine.compare(old, write("b.txt", f"{PUMP}\n\nThe gate shall close behind a lorry."))
    )

    page.get_by_role("button", name="List").click()
    page.get_by_role("searchbox").fill("night")
    expect(page.locator("#detail .badge").first).to_have_text("removed")
    page.get_by_role("searchbox").fill('"close slowly behind"')
    expect(page.locator("#list li")).to_contain_text(["slowly (removed)"])


def test_search_finds_word_forms_and_phrases(report):
    texts = [PUMP, FAN, "Batteries shall not be stored in the café.", "The bar shall hold a pump."]
    page = report(factmine.requirements(write("a.txt", "\n\n".join(texts))))
    expected = {
        "delivering pumps": [0],
        "stopped": [1],
        "battery storing cafe": [2],
        "pump bar": [0, 3],
        '"pump  shall"': [0],
        '"shall pump"': [],
        "pumpkin": [],
    }

    for query, found in expected.items():
        page.get_by_role("searchbox").fill(query)
        assert page.locator("#list .text").all_inner_texts() == [texts[n] for n in found], query


@pytest.mark.parametrize("leave", ["Escape", "ArrowDown", "Enter"])
def test_keys_decide_the_match_of_a_search_and_never_a_hidden_fact(leave, report):
    page = report(factmine.requirements(write("a.txt", f"{PUMP}\n\n{FAN}")))

    for query, key in (("fan", "a"), ("nowhere", "r")):
        page.get_by_role("searchbox").fill(query)
        page.keyboard.press(leave)
        page.keyboard.press(key)
    page.get_by_role("searchbox").fill("")

    expect(decided(page)).to_have_count(1)
    expect(decided(page)).to_contain_text(FAN)
    expect(decided(page)).to_contain_text("accepted")


def fact_table(extra=0):
    write("in/north/sheet.txt", "Mass: 4 kg\n\nPower: 5 kW")
    write("in/south/sheet.txt", "Mass: 6 kg")
    fields = ["mass:quantity", "power:quantity", *(f"depth{n}:quantity" for n in range(extra))]
    return factmine.table("in", fields=fields)


def test_keys_decide_the_cell_in_focus_and_the_table_shows_it(report):
    page = report(fact_table())

    for key in ("Tab", "a", "ArrowLeft", "ArrowDown", "r"):
        page.keyboard.press(key)

    cells = page.locator("td")
    expect(cells).to_contain_text(["4 kg", "accepted", "rejected", "it does not say"])
    expect(decided(page)).to_have_count(2)
    expect(page.locator("td [aria-current=true]")).to_contain_text("6 kg")
    expect(page.locator("tbody th")).to_have_text(["north/sheet.txt", "south/sheet.txt"])
    page.keyboard.press("x")
    expect(page.locator("td .picked")).to_contain_text("6 kg")


def test_first_column_and_the_cell_in_focus_stay_in_sight(report):
    page = report(fact_table(extra=8))
    name, cell = page.locator("tbody th").first, page.locator("td [aria-current=true]")

    for key in ["ArrowRight"] * 9 + ["ArrowLeft"] * 7:
        page.keyboard.press(key)

    assert is_in_sight(name, page.locator("#table"))
    assert is_in_sight(cell, page.locator("#table"))
    assert cell.bounding_box()["x"] >= name.bounding_box()["x"] + name.bounding_box()["width"]


@pytest.mark.parametrize(("width", "height"), [(1024, 640), (683, 640)])
def test_both_sides_fit_a_small_window_at_any_zoom(width, height, report):
    files = [in_format("pdf", PROSE.replace("40", n), n) for n in ("40", "45")]
    page = report(factmine.compare(*files))
    page.set_viewport_size({"width": width, "height": height})
    page.get_by_role("button", name="List").click()
    page.get_by_role("option", name="pump").click()
    widths = []

    for keys in ("", "+++", "0"):
        page.keyboard.type(keys)
        widths.append(page.locator(".sheet").first.bounding_box()["width"])
        for pane in page.locator(".pane").all():
            assert is_in_sight(pane.locator(".box"), pane)
            assert is_in_sight(pane, page.locator("body"))
            assert pane.bounding_box()["height"] > 140

    assert widths[0] > 560
    assert widths[1:] == pytest.approx([2 * widths[0], widths[0]], rel=0.05)
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_coverage_is_not_called_complete_beside_a_hidden_part(report):
    result = factmine.requirements(write("a.html", f"<p>{PUMP}</p><p hidden>{FAN}</p>"))
    page = report(result)

    page.get_by_role("button", name="Coverage partial").click()

    expect(page.locator("#coverage")).to_contain_text("Not read: invisible text (1)")
    assert "complete" not in page.locator("body").inner_text()
    assert result.coverage.complete


@pytest.mark.parametrize("figure", ["40", "45"])
def test_conflicts_come_before_duplicates_or_are_said_to_be_none(figure, report):
    write("in/a.txt", f"{FAN}\n\n{PUMP}")
    write("in/b.txt", f"{FAN}\n\n{PUMP.replace('40', figure)}")
    page = report(factmine.conflicts("in"))
    page.get_by_label("Order").select_option("given")

    rows = ["Which holds", "Duplicates", FAN] if figure == "45" else ["Duplicates", FAN]
    expect(page.locator("#list li")).to_contain_text(rows)
    expect(page.locator("#nothing")).to_have_text(
        "No conflicts were found." if figure == "40" else ""
    )


def test_print_has_every_column_the_reasons_the_filter_and_the_decisions(report):
    result = fact_table(extra=8)
    page = report(result)
    page.keyboard.type("a/")
    page.keyboard.type("kg")

    sheets = pymupdf.open("pdf", page.pdf())

    text = " ".join(" ".join(sheet.get_text() for sheet in sheets).split())
    assert "1 of 20 decided: 1 accepted, 0 rejected." in text
    assert "filtered by search “kg”, and shows 2 of 20." in text
    assert "Source mass power depth0" in text
    assert "depth7 north/sheet.txt" in text
    assert result.facts[0].why in text
    expect(page.locator("table")).to_have_count(1)


def test_search_finds_words_as_typed_and_no_paths(report):
    texts = ["The oil shall keep its temperature at 130 °C.", FAN]
    page = report(factmine.requirements(write("tender.txt", "\n\n".join(texts))))

    for query, found in {"temperature,": [0], "130°C": [0], "tender": []}.items():
        page.get_by_role("searchbox").fill(query)
        assert page.locator("#list .text").all_inner_texts() == [texts[n] for n in found], query


def test_the_filter_follows_a_load(open_tab):
    factmine.requirements(write("a.txt", f"{PUMP}\n\n{FAN}")).save("report.html")
    theirs, ours = open_tab("report.html", "theirs"), open_tab()
    theirs.decide("fan", "accept")
    ours.page.select_option("#decision", "undecided")

    ours.load(theirs.save("theirs.json"))

    expect(ours.page.locator("#list .text")).to_have_text([PUMP])


def test_document_order_is_that_of_the_draft_and_of_the_revision(report):
    old = write("a.txt", f"It is a mill.\n\n{FAN}\n\n{PUMP}")
    new = write("b.txt", f"It is a big mill.\n\n{FAN}\n\n{PUMP.replace('40', '45')}")
    settings = factmine.Settings(local_models="none")

    for result, words in (
        (factmine.compare(old, new), ["mill", "pump"]),
        (factmine.check(new, old, settings=settings), ["mill", "fan", "pump"]),
    ):
        page = report(result)
        page.get_by_role("button", name="List").click()
        page.get_by_label("Order").select_option("given")
        expect(page.locator("#list .text")).to_contain_text(words)
    expect(page.locator("#totals")).to_contain_text("1 backed claim2 not backed")
    page.get_by_role("option", name="pump").click()
    expect(page.locator("#detail")).to_contain_text("it has 40 bar, not 45 bar")


def test_accept_all_in_the_table_takes_every_cell_and_a_double_click_decides(report):
    page = report(fact_table())
    page.locator("#reject").dblclick()
    page.keyboard.type("/6")
    page.get_by_role("button", name="Table").click()

    page.select_option("#scope", "shown")
    page.click("#accept-all")

    expect(page.locator("td .badge")).to_have_text(["rejected", "accepted", "accepted"])


def test_the_report_of_ask_opens_with_the_question_and_the_answer(report):
    fact_table()
    page = report(factmine.ask("Which has the highest mass?", "in"))

    expect(page.locator("#asked")).to_contain_text("Which has the highest mass?in/south/sheet.txt")


def test_coverage_shows_gaps_first_and_cited_parts_of_any_file(report):
    write("in/a.txt", f"{PUMP}\n\nPlain words.")
    book = openpyxl.Workbook()
    book.create_sheet("Rules").append([FAN])
    book.save("in/b.xlsx")
    write("in/c.pdf", "")
    page = report(factmine.requirements("in"))

    page.get_by_role("button", name="Coverage", exact=True).click()

    expect(page.locator("#coverage h3")).to_have_text(
        ["in/c.pdf", "in/a.txt", "in/b.xlsx", "Notes"]
    )
    assert page.locator(".map .cited").evaluate_all("all => all.map((cell) => cell.title)") == [
        "line 1: examined",
        "sheet 2: examined",
    ]
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colour = "cell => getComputedStyle(cell).backgroundColor"
        shown = (page.locator(f"{s} .cited").first.evaluate(colour) for s in (".map", ".legend"))
        assert len(set(shown)) == 1


def test_an_addition_on_a_page_is_yellow(open_tab):
    factmine.requirements(pdf_of("a.pdf", f"{PUMP}\nPaint is grey.")).save("report.html")
    tab = open_tab()

    tab.add("Paint", "grey.")
    tab.click("#browse")

    expect(tab.page.locator(".leaf rect")).to_have_count(2)


def test_four_columns_fit_and_the_divider_moves(report):
    page = report(fact_table(extra=2))
    page.set_viewport_size({"width": 1440, "height": 900})
    assert is_in_sight(page.locator("thead th").last, page.locator("#table"))
    box = page.locator("#divider").bounding_box()

    page.mouse.move(box["x"] + 4, 500), page.mouse.down(), page.mouse.move(1100, 500)

    assert page.locator("#left").bounding_box()["width"] == pytest.approx(1100, abs=2)


def test_a_phone_has_room_for_the_page_and_the_theme_is_kept(report):
    page = report(factmine.requirements(in_format("pdf", PROSE)))
    page.set_viewport_size({"width": 400, "height": 700})
    page.click("#theme")

    page.reload()

    assert page.locator(".pane").bounding_box()["height"] > 400
    assert page.evaluate("document.documentElement.style.colorScheme") == "dark"


def test_a_printed_change_names_its_files_briefly(report):
    files = [write(f"a/long/way/down/{n}.txt", PUMP.replace("40", n)) for n in ("40", "45")]
    page = report(factmine.compare(*files))

    text = pymupdf.open("pdf", page.pdf())[0].get_text()

    assert "40.txt:1 → 45.txt:1" in " ".join(text.split())
