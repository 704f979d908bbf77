"""Digital PDFs, set as printers and typesetters set them."""

import unicodedata
import zlib

import pymupdf
import pytest

from documents import docx_of, markdown_of, pdf_of, read, resaved, save

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture
def page():
    pdf = pymupdf.open()
    yield pdf.new_page()
    pdf.close()


def text_on(page):
    document = read(save(page.parent, "a.pdf"))
    assert not document.gaps
    return " ".join(document.text.split())


def draw(page, operators):
    last = page.get_contents()[-1]
    page.parent.update_stream(last, page.parent.xref_stream(last) + b" " + operators)


@pytest.mark.parametrize("by_rows", [False, True])
def test_a_full_line_is_not_joined_to_its_neighbour_across_a_narrow_gutter(page, by_rows):
    left = [
        "The harbour master shall inspect",
        "each berth before a ship is moored",
        "there, and shall note any damage to",
        "the fenders in the daily record. The",
        "owner of the ship shall not leave any rope",
        "or chain lying across the quay once",
        "the crew has gone ashore.",
    ]
    right = [
        "The pilot shall board each tanker",
        "outside the breakwater, and shall",
        "stay on the bridge until the tugs",
        "have been let go. Fuel may be",
        "taken on at night with the consent",
        "of the fire officer, who is to be",
        "given notice on the day before.",
    ]
    width = max(pymupdf.get_text_length(line, "tiro", 9) for line in left)
    lines = [
        (100 + 10 * row, x, line)
        for x, column in ((72, left), (72 + width + 8.5, right))
        for row, line in enumerate(column)
    ]
    for y, x, line in sorted(lines) if by_rows else lines:
        page.insert_text((x, y), line + " ", fontname="tiro", fontsize=9)

    assert text_on(page) == " ".join(left + right)


@pytest.mark.parametrize("ending", ["", " "])
def test_a_full_cell_is_not_joined_to_the_next(page, ending):
    rows = [
        ("Part", "Material"),
        ("Shaft", "Steel"),
        ("Wear ring holder", "Bronze"),
        ("Cap", "Iron"),
    ]
    edge = 72 + pymupdf.get_text_length("Wear ring holder", fontsize=10) + 6
    for y, row in enumerate(rows):
        for x, cell in zip((72, edge), row, strict=True):
            page.insert_text((x, 200 + 14 * y), cell + ending, fontsize=10)
        page.insert_text((260, 200 + 14 * y), f"{y + 2} kg" if y else "Mass", fontsize=10)

    assert "| Wear ring holder | Bronze | 4 kg |" in markdown_of(save(page.parent, "a.pdf"))


@pytest.mark.parametrize(
    ("capital", "rest", "start"),
    [("T", "he", "The"), ("A", "ny", "Any"), ("A", "careful", "A careful"), ("T", "HE", "THE")],
)
def test_a_drop_capital_begins_its_paragraph(page, capital, rest, start):
    lines = [
        " contractor shall keep the access road clear of mud and stones at",
        "all times, and shall not park any vehicle on the verge beside the",
        "school. The site manager shall inspect the road twice a day, and",
        "shall record each inspection in the diary that is kept at the gate.",
    ]
    page.insert_text((72, 124), capital, fontname="tiro", fontsize=44)
    edge = 74 + pymupdf.get_text_length(capital, "tiro", 44)
    for row, line in enumerate([rest + lines[0], *lines[1:]]):
        page.insert_text(
            (edge if row < 3 else 72, 100 + 12 * row), line, fontname="tiro", fontsize=10
        )

    assert read(save(page.parent, "a.pdf")).text == start + " ".join(lines)


@pytest.mark.parametrize("gap", [0.14, 0.09])
def test_words_on_a_tightly_set_line_stay_apart(page, gap):
    sentence = "The operator shall not open the hatch for 40 s while the drum is turning."
    x = 72
    for word in sentence.split():
        page.insert_text((x, 100), word, fontsize=11)
        x += pymupdf.get_text_length(word, fontsize=11) + gap * 11

    assert text_on(page) == sentence


@pytest.mark.parametrize("tracking", [0.2, 0.35, 0.55])
def test_a_letter_spaced_heading_is_read_as_words(page, tracking):
    x = 72
    for letter in "GENERAL TERMS OF SALE":
        page.insert_text((x, 100), letter.strip(), fontsize=11)
        x += pymupdf.get_text_length(letter, fontsize=11) + tracking * 11

    assert text_on(page) == "GENERAL TERMS OF SALE"


def test_a_list_of_letters_is_no_word():
    assert read(pdf_of("a.pdf", "Grades: A B C D E", "X Y Z W")).text.split() == [
        "Grades:",
        *"ABCDEXYZW",
    ]


@pytest.mark.parametrize("accents_last", [False, True])
@pytest.mark.parametrize(
    "sentence",
    [
        "Die Türen müssen bei Rauch selbsttätig öffnen.",
        "Él está aquí, à côté du reçu, MÜLLER, Dvořák.",
    ],
)
def test_an_accent_drawn_over_a_letter_becomes_part_of_it(page, sentence, accents_last):
    loose = dict(zip("\u0308\u0301\u0300\u0302\u0327\u030c", "¨´`ˆ¸ˇ", strict=True))
    font, x, glyphs = pymupdf.Font("tiro"), 72, []
    for character in sentence:
        letter, *accents = unicodedata.normalize("NFD", character)
        letter = "ı" if accents and letter == "i" else letter
        width = font.text_length(letter, 11)
        rise = 2.5 * letter.isupper()
        glyphs += [(True, x + (width - 3.7) / 2, 100 - rise, loose[mark]) for mark in accents]
        glyphs.append((False, x, 100, letter))
        x += width
    writer = pymupdf.TextWriter(page.rect)
    for _, x, y, glyph in sorted(glyphs, key=lambda g: g[0] and accents_last):
        writer.append((x, y), glyph, font, 11)
    writer.write_text(page)

    assert text_on(page) == sentence


def test_an_accent_that_stands_by_itself_stays():
    line = "Don´t type `a` or x^a near ~n."

    assert read(pdf_of("a.pdf", line)).text == line


RIGHT_TO_LEFT = [
    "המשאבה תספק 40 ליטר בדקה בלחץ של 6 בר",
    "המנוע (לפי ISO 9001) יספק 7.5 kW ועוד 15% בקיץ.",
    "يجب أن تضخ 40 وحدة عند ٦٥ درجة.",
]


@pytest.mark.parametrize("sentence", RIGHT_TO_LEFT)
def test_numbers_in_right_to_left_text_stay_beside_their_units(page, sentence):
    page.insert_htmlbox((60, 60, 530, 200), f'<p dir="rtl" style="font-size:12pt">{sentence}</p>')

    assert text_on(page) == sentence


@pytest.mark.needs("soffice")
def test_right_to_left_text_from_a_word_processor_keeps_its_order():
    sentences = [RIGHT_TO_LEFT[0], "لا يجوز تشغيل المضخة فوق 40 درجة إلا للاختبار"]

    text = read(resaved(docx_of("a.docx", *sentences), "pdf")).text

    assert text.split() == " ".join(sentences).split()


def test_hebrew_columns_are_read_from_the_right(page):
    first = "המשאבה תספק מים בלחץ קבוע לכל אורך הקו ותפעל ללא הפסקה גם בימי הקיץ החמים ביותר " * 3
    second = "הקבלן יתקין את לוח החשמל בחדר נפרד וימסור את כל השרטוטים למפקח לפני תחילת העבודה " * 3
    for left, text in ((310, first), (60, second)):
        page.insert_htmlbox((left, 60, left + 220, 400), f'<p dir="rtl">{text}</p>')

    assert text_on(page).split() == (first + second).split()


def test_a_hebrew_name_in_an_english_line_is_turned_alone(page):
    sentence = "The sign shall read יציאת חירום in 2 places."
    page.insert_htmlbox((60, 60, 530, 200), sentence)

    assert text_on(page) == sentence


BOXES = b"0.72 w 142 741 9.2 9.2 re S 192 741 9.2 9.2 re S "
SIDES = b"0.72 w " + b"".join(
    b"%d %d m %d %d l S " % (x + a, 741 + b, x + c, 741 + d)
    for x in (142, 192)
    for a, b, c, d in ((0, 0, 9, 0), (9, 0, 9, 9), (9, 9, 0, 9), (0, 9, 0, 0))
)
CROSS = b"0.48 w 142 741 m 151.2 750.2 l S 151.2 741 m 142 750.2 l S"


@pytest.mark.parametrize(
    "operators",
    [
        BOXES + CROSS,
        SIDES + CROSS,
        BOXES + b"1.2 w 143 746 m 146 742 l 155 755 l S",
        BOXES + b"144 743 5 5 re f",
        b"0.9 g 192 741 9.2 9.2 re f " + BOXES + CROSS,
    ],
    ids=["cross", "four-sides", "overshooting-tick", "filled", "shaded"],
)
def test_a_box_crossed_with_two_strokes_is_ticked(page, operators):
    for x, text in ((72, "Guard fitted:"), (156, "Yes"), (206, "No")):
        page.insert_text((x, 100), text, fontsize=10)
    draw(page, operators)

    assert text_on(page) == "Guard fitted: ☒ Yes ☐ No"


def test_symbol_font_letters_are_read_as_what_they_show(page):
    page.insert_text((72, 100), "R = 3.5", fontsize=10)
    page.insert_text((110, 100), "W", fontname="symb", fontsize=10)
    pdf = page.parent
    (font,) = (font[0] for font in page.get_fonts() if font[3] == "Symbol")
    pdf.xref_set_key(font, "ToUnicode", f"{(cmap := pdf.get_new_xref())} 0 R")
    pdf.update_object(cmap, "<<>>")
    pdf.update_stream(cmap, b"1 beginbfchar <57> <0057> endbfchar")

    assert text_on(page) == "R = 3.5 Ω"


@pytest.mark.parametrize(("cut", "added", "gaps"), [(4, b"\0\0\0\0", 0), (4, b"", 0), (9, b"", 1)])
def test_a_wrong_checksum_is_no_damage_but_a_cut_stream_is(page, cut, added, gaps):
    page.insert_text((72, 100), "The gate shall close.")
    (contents,) = page.get_contents()
    pdf = page.parent
    packed = zlib.compress(pdf.xref_stream(contents))
    pdf.update_stream(contents, packed[:-cut] + added, compress=False)
    pdf.xref_set_key(contents, "Filter", "/FlateDecode")

    document = read(save(pdf, "a.pdf"))

    assert len(document.gaps) == gaps
    assert gaps or document.text == "The gate shall close."


def test_an_index_that_stands_off_from_a_slanted_letter_is_an_index(page):
    page.insert_text((72, 100), "V", fontname="heit", fontsize=10)
    page.insert_text((80.2, 102), "GS", fontsize=6.6)
    page.insert_text((90, 100), "=10 V", fontsize=10)

    assert text_on(page) == "V_(GS)=10 V"


def test_an_index_in_two_fonts_is_one_index(page):
    page.insert_text((72, 100), "R", fontsize=10)
    page.insert_text((79.2, 102), "th", fontname="heit", fontsize=6.6)
    page.insert_text((84.7, 102), "JC", fontsize=6.6)

    assert text_on(page) == "R_(thJC)"


def test_page_read_as_plain_text_gives_away_nothing_that_it_hides(page, monkeypatch):
    page.insert_text((72, 100), "The pump shall deliver 4.5 L/s, at least.")
    page.insert_text((72, 130), "The price is 9000 euros.")
    page.draw_rect(page.search_for("9000")[0], fill=(0, 0, 0))
    page.insert_text((72, 160), "Invisible words", render_mode=3)
    monkeypatch.setattr("factmine_ingest.readers.pdf.page.lift_comments", None)

    document = read(save(page.parent, "a.pdf"))

    assert "plain text only" in document.gaps[0].cause
    assert " ".join(document.text.split()) == (
        "The pump shall deliver 4.5 L/s, at least. The price is euros."
    )
