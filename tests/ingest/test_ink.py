"""What a page shows and its text layer does not: old OCR, outlines, photos, a hand, a script."""

from itertools import pairwise

import cv2
import numpy
import pymupdf
import pytest
from PIL import Image

import factmine
from documents import add_scan, claims, lay_out, pdf_of, picture_of, read, save, scan_of
from factmine_ingest.ocr.tesseract import installed_languages
from factmine_ingest.read_options import Ocr

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.needs("tesseract")]
RULE = "The crane shall not lift more than 80 tonnes."
PROSE = "The quay was rebuilt last year, and its rails were laid again in the autumn. " * 7


def scan_over_old_reading(strips, *, rotation=0):
    paper = lay_out(f"<p>{RULE}</p><p>{PROSE}</p>")[0]
    pdf = lay_out(f"<p>{RULE.replace('80', '30')}</p><p>{PROSE}</p>")
    page = pdf[0]
    edges = numpy.linspace(0, 432, strips + 1)
    for top, bottom in pairwise(edges):
        strip = pymupdf.Rect(0, top, 595, bottom)
        page.insert_image(strip, pixmap=paper.get_pixmap(dpi=144, clip=strip, colorspace="gray"))
    stamp = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 40, 40), True)
    stamp.clear_with()
    page.insert_image((500, 700, 540, 740), pixmap=stamp)
    page.insert_text((400, 420), "Received 4 May")
    page.set_rotation(rotation)
    return save(pdf, "a.pdf", deflate=True)


@pytest.mark.parametrize(("strips", "rotation"), [(1, 0), (3, 90), (36, 0)])
def test_text_under_a_scan_gives_way_to_the_scan(strips, rotation):
    text = read(scan_over_old_reading(strips, rotation=rotation)).text

    assert RULE in text
    assert "30" not in text
    assert text.count("Received 4 May") == 1


def test_text_under_a_scan_is_not_given_when_ocr_is_off():
    document = read(scan_over_old_reading(2), ocr=Ocr.NEVER)

    assert document.text == "Received 4 May"
    assert document.gaps or document.left_out


def test_text_that_shows_beside_a_cropped_picture_stays_digital():
    pdf = pymupdf.open(pdf_of("text.pdf", RULE))
    grey = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 600, 800))
    grey.clear_with(90)
    pdf[0].insert_image(pdf[0].rect, pixmap=grey)
    last = pdf[0].get_contents()[-1]
    pdf.update_stream(last, b"q 0 0 595 200 re W n " + pdf.xref_stream(last) + b" Q")

    assert read(save(pdf, "a.pdf"), ocr=Ocr.NEVER).text == RULE


def test_type_that_an_ocr_program_set_is_read_again():
    pdf = pymupdf.open(pdf_of("text.pdf", RULE))
    paper = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 300, 420))
    paper.clear_with(250)
    pdf[0].insert_image(pdf[0].rect, pixmap=paper, overlay=False)
    pdf.xref_set_key(pdf[0].get_fonts()[0][0], "BaseFont", "/Fd20417-Identity-H")

    (fact,) = factmine.requirements(save(pdf, "a.pdf")).facts

    assert (fact.claim, fact.confidence) == (RULE, "supported")


def outlined(page, x, text):
    source = pymupdf.open().new_page()
    source.insert_text((x, 300), text)
    drawing = pymupdf.open("svg", source.get_svg_image(text_as_path=True).encode())
    page.show_pdf_page(page.rect, pymupdf.open("pdf", drawing.convert_to_pdf()))


@pytest.mark.parametrize("drawn", [RULE, "not", "more than 80"])
def test_outlined_words_are_read_in_their_place(drawn):
    pdf = lay_out(f"<p>{PROSE}</p>")
    before, after = RULE.split(drawn)
    pdf[0].insert_text((64, 300), before)
    outlined(pdf[0], 64 + pymupdf.get_text_length(before), drawn)
    pdf[0].insert_text((64 + pymupdf.get_text_length(before + drawn), 300), after)

    (fact,) = factmine.requirements(save(pdf, "a.pdf")).facts

    assert (fact.claim, fact.confidence) == (RULE, "supported")
    assert read("a.pdf", ocr=Ocr.NEVER).left_out == (("pictures", 1),)


def test_a_line_filled_as_one_path_is_read():
    letters = pymupdf.open().new_page()
    outlined(letters, 64, RULE)
    pdf = lay_out(f"<p>{PROSE}</p>")
    shape = pdf[0].new_shape()
    for path in letters.get_drawings():
        for kind, *points in path["items"]:
            if kind == "re":
                shape.draw_rect(points[0])
            else:
                (shape.draw_line if kind == "l" else shape.draw_bezier)(*points)
    shape.finish(color=None, fill=0, even_odd=True, closePath=False)
    shape.commit()

    assert read(save(pdf, "a.pdf")).text.endswith(RULE)


LINES = [
    f"Hoist {n} shall stop within {n + 20} seconds when the wind on the quay passes force nine."
    for n in range(11, 25)
]


@pytest.mark.parametrize(
    ("corners", "table"),
    [
        ([(90, 80), (1500, 230), (1480, 1900), (70, 2080)], 60),
        ([(260, 120), (1350, 120), (1560, 2050), (50, 2050)], 90),
        ([(-40, 150), (1640, -60), (1640, 2300), (-40, 2050)], 255),
    ],
    ids=["from-the-left", "from-below", "no-edge-in-sight"],
)
def test_a_photo_taken_at_a_slant_is_squared_up(corners, table):
    flat = numpy.asarray(picture_of("".join(f"<p>{line}</p>" for line in LINES)))
    height, width = flat.shape
    page = numpy.float32([(0, 0), (width, 0), (width, height), (0, height)])
    view = cv2.getPerspectiveTransform(page, numpy.float32(corners))
    cv2.imwrite("a.png", cv2.warpPerspective(flat, view, (1600, 2200), borderValue=table))

    result = factmine.requirements("a.png")

    assert [claim.rstrip(".") for claim in claims(result)] == [line[:-1] for line in LINES]
    # The second engine finds each line in the photo itself.
    assert sum("the same numbers" in fact.why for fact in result.facts) >= len(LINES) - 1


def scrawl(rows):
    """Yield strokes that look like handwritten words of joined loops."""
    random = numpy.random.default_rng(3)
    for row in range(rows):
        for word in range(5):
            turn = numpy.arange(0, random.integers(28, 40), 0.2)
            x = 160 + 230 * word + 4.5 * turn - 8 * numpy.sin(turn)
            y = 700 + 110 * row + (15 + 8 * numpy.sin(turn / 3 + word)) * numpy.cos(turn)
            yield numpy.c_[x, y]


def with_scrawl(html, rows):
    pixels = numpy.array(picture_of(html))
    cv2.polylines(pixels, [numpy.int32(word) for word in scrawl(rows)], False, 30, 3)
    return save(add_scan(pymupdf.open(), Image.fromarray(pixels)), "a.pdf")


@pytest.mark.parametrize("printed", ["", PROSE])
def test_a_handwritten_letter_is_a_gap(printed):
    document = read(with_scrawl(f"<p>{printed}</p>", 8))

    assert [gap.numbers for gap in document.gaps] == [(1,)]
    assert printed.strip() in document.text


def test_a_handwritten_remark_on_a_printed_page_is_counted():
    document = read(with_scrawl(f"<p>{PROSE}</p>", 1))

    assert not document.gaps
    assert document.left_out == (("handwriting or unclear print", 1),)


def test_a_page_written_with_a_pen_on_a_tablet_is_a_gap():
    pdf = pymupdf.open()
    page = pdf.new_page()
    for word in scrawl(4):
        page.draw_polyline((word * 0.42).tolist())

    assert read(save(pdf, "a.pdf")).gaps


@pytest.mark.parametrize(
    "sentence",
    [
        "水泵的流量不得低于每分钟40升，压力不得超过规定值。",
        "ポンプは毎分40リットル以上の水を送ること。",
    ],
)
@pytest.mark.parametrize("english", ["", PROSE])
def test_chinese_and_japanese_need_no_language_data(sentence, english):
    document = read(scan_of("a.pdf", f"<p>{sentence}</p><p>{english}</p>"))

    assert not document.gaps
    assert sentence[:12] in document.text.replace(" ", "")
    assert english.strip() in document.text


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("rus", "Насос должен подавать не менее 40 литров воды в минуту при давлении 6 бар."),
        ("kor", "펌프는 분당 40 리터 이상의 물을 공급하여야 하며 압력을 유지하여야 한다."),
        ("heb", "המשאבה תספק לפחות 40 ליטר מים בדקה בלחץ של 6 בר."),
    ],
    ids=["russian", "korean", "hebrew"],
)
def test_a_script_that_no_engine_has_is_a_gap(language, sentence):
    if language in installed_languages():
        pytest.skip("Tesseract has this language here")

    document = read(scan_of("a.pdf", f"<p>{sentence}</p>" * 5))

    assert document.gaps
    assert document.text == ""
