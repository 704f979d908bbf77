"""Text is read as its reader sees it. What a reader does not know is in doubt."""

import zipfile
from email.message import EmailMessage
from pathlib import Path

import openpyxl
import pptx
import pymupdf
import pytest
from openpyxl.formatting.rule import Rule
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

import factmine
from documents import docx_of, read, repacked, tables_of, write
from support.command import claims_from, printed, result

pytestmark = pytest.mark.usefixtures("here")
LIFT = "The winch shall lift 900 kg."


def rated(path):
    return {fact.claim: fact.confidence for fact in factmine.requirements(path).facts}


def doubts(path):
    document = read(path)
    return {document[caveat.span]: caveat.why for caveat in document.caveats}


def test_two_columns_of_chinese_are_read_one_after_the_other_in_another_form():
    left = (
        "仓库的大门应在二十秒内完全打开，并且在停电时能够用手推动。"
        "每扇门的两侧都应安装警示灯，警示灯应在门开始移动之前点亮。"
        "值班人员每天早晨应检查一次门轨，并把检查的结果写入记录本。"
    )
    right = (
        "院内的照明应在天黑以后自动开启，并且在天亮以后自动关闭。"
        "所有灯具都应能够防水防尘，更换灯泡时不得使用临时搭建的梯子。"
        "电工每个季度应测量一次接地电阻，并把测量的数值报告给经理。"
    )
    pdf = pymupdf.open()
    page = pdf.new_page()
    for x, text in ((60, left), (310, right)):
        lines = [text[start : start + 20] for start in range(0, len(text), 20)]
        page.insert_text((x, 100), lines, fontname="china-s", fontsize=11, lineheight=1.4)
    pdf.save("yard.pdf")

    text = "".join(printed("convert", "yard.pdf").split())

    assert left in text
    assert right in text


def test_a_figure_that_was_painted_over_and_retyped_is_not_verified():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((72, 140), "The tank shall hold 900 litres of water.", fontsize=11)
    box = page.search_for("900")[0]
    page.draw_rect(box, fill=(1, 1, 1), color=None)
    page.insert_text((box.x0, 140), "750", fontsize=11)
    pdf.save("spec.pdf")
    facts = result("requirements", "spec.pdf")["facts"]
    assert facts
    assert [
        f["claim"] for f in facts if "900" in f["claim"] and f["confidence"] != "uncertain"
    ] == []


def test_words_under_a_black_bar_are_not_given_out():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((72, 100), "The jib shall cost at most 41873 euros in all.", fontsize=11)
    page.draw_rect(page.search_for("41873")[0] + (-1, -1, 1, 1), fill=(0, 0, 0))
    pdf.save("spec.pdf")
    facts = result("requirements", "spec.pdf")["facts"]
    assert [fact["claim"] for fact in facts] == ["The jib shall cost at most ███ euros in all."]


def test_a_list_in_another_code_page_is_read_right_or_is_a_gap_in_another_form():
    rows = [
        "Номер;Требование",
        "1;Ворота должны открываться не дольше чем за двадцать секунд.",
        "2;Освещение двора должно включаться при наступлении темноты.",
    ]
    Path("yard.csv").write_bytes("\r\n".join(rows).encode("cp1251"))

    assert "Освещение двора" in printed("convert", "yard.csv")


def test_a_bar_stays_in_its_sentence_and_a_highlight_hides_nothing():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((72, 100), "The jib shall cost 41873 euros and weigh 250 kg.")
    page.draw_rect(page.search_for("41873")[0], fill=(0, 0, 0))
    page.add_highlight_annot(page.search_for("250")[0])
    pdf.bake()
    pdf.save("a.pdf")

    assert read("a.pdf").text == "The jib shall cost ███ euros and weigh 250 kg."


@pytest.mark.parametrize(
    ("head", "markup", "named"),
    [
        ("", "<x-old>900</x-old>", "x-old"),
        ("", '<span style="position:relative;top:-4pt">900</span>', "top"),
        ("", '<font face="Greek Pi">900</font>', "greek pi"),
        ("", '<span style="color:#fff">900</span>', "colour"),
        ("<style>b::before{content:'under '}</style>", "<b>900</b>", "content"),
        (
            "<style>@media print{b{text-decoration:line-through}}</style>",
            "<b>900</b>",
            "decoration",
        ),
        ("<style>b{display:none}p:hover b{display:inline}</style>", "<b>900</b>", "pointed"),
        ('<link rel="stylesheet" href="a.css">', '<span class="c3">900</span>', "not read"),
        ("", "<math><mroot><mn>900</mn><mi></mi></mroot></math>", "mroot"),
    ],
)
def test_text_under_unknown_html_is_never_verified(head, markup, named):
    rope = "The rope shall be 40 m long."
    path = write("a.html", f"{head}<p>The winch shall lift {markup} kg.</p><p>{rope}</p>")

    assert rated(path) == {LIFT: "supported", rope: "verified"}
    assert named in doubts(path)[LIFT]


def test_common_styles_leave_no_doubt_and_lines_are_kept():
    style = "margin:0;font:11pt Calibri,sans-serif;color:#222;mso-bidi-language:EN"
    markup = f'<html>\n<body>\n<p\nstyle="{style}">The <b>winch</b> shall\n<span\n>lift</span>'
    path = write("a.html", f"{markup} 900 kg.<o:p></o:p></p>\n<p>Thanks")

    (fact,) = factmine.requirements(path).facts

    assert (fact.claim, fact.confidence, fact.evidence_path) == (LIFT, "verified", "a.html:3-6")


@pytest.mark.parametrize("empty", ["", "<html><head><style>p{margin:0}</style></head><p>&nbsp;"])
def test_an_empty_html_part_does_not_hide_the_plain_body(empty):
    message = EmailMessage()
    message["Subject"] = "Winch"
    message.set_content(LIFT)
    message.add_alternative(empty, subtype="html")

    assert claims_from("requirements", write("a.eml", bytes(message))) == [LIFT]


def test_the_message_under_an_html_reply_is_not_verified():
    message = EmailMessage()
    message["Subject"], message["From"] = "Winch", "a@x.example"
    old = "The winch shall lift 600 kg."
    head = "<b>Von:</b> Buyer<br><b>Gesendet:</b> 3. März 2025<br><b>An:</b> Supplier"
    message.set_content(f"<p>{LIFT}</p><p>{head}</p><p>{old}</p>", subtype="html")

    assert rated(write("a.eml", bytes(message))) == {LIFT: "verified", old: "supported"}


def test_a_table_of_data_inside_one_of_layout_keeps_its_cells():
    data = "<table><tr><th>Tag<th>Mass<tr><td>W-1<td>40 kg<tr><td>W-2<td>55 kg</table>"
    path = write("a.html", f"<table><tr><td>Menu<td><p>Masses</p>{data}</table>")

    assert tables_of(path) == [[["Tag", "Mass"], ["W-1", "40 kg"], ["W-2", "55 kg"]]]


def test_a_cals_cell_stands_in_the_column_that_it_names():
    columns = "".join(f'<colspec colname="{name}"/>' for name in "abc")
    rows = (
        "<row><entry>Size</entry><entry>Min</entry><entry>Max</entry></row>"
        '<row><entry>Gap</entry><entry colname="c">4 mm</entry></row>'
    )
    path = write("a.xml", f"<tgroup>{columns}<tbody>{rows}</tbody></tgroup>")

    assert tables_of(path) == [[["Size", "Min", "Max"], ["Gap", "", "4 mm"]]]


def test_unknown_or_conditional_xml_in_a_sentence_is_in_doubt():
    paragraphs = "<p>A <b>red</b> lid.</p><p>A <was>blue</was> lid.</p><p product='x'>No lid.</p>"

    assert list(doubts(write("a.xml", f"<topic>{paragraphs}</topic>"))) == [
        "A blue lid.",
        "No lid.",
    ]


def test_a_conditional_number_format_puts_its_cells_in_doubt():
    book = openpyxl.Workbook()
    for row in (["Tag", "Mass"], ["W-1", 40], ["W-2", 5500]):
        book.active.append(row)
    style = DifferentialStyle(numFmt=NumberFormat(200, '0.0," t"'))
    book.active.conditional_formatting.add("B3:B9", Rule("expression", formula=["1"], dxf=style))
    book.save("a.xlsx")

    assert list(doubts("a.xlsx")) == ["W-2\t5500"]


def test_restructured_text_is_read_as_it_is_published():
    text = (
        "The winch shall lift :strike:`600` 900 kg.\n\n.. todo::\n\n   The hook shall be blue.\n\n"
        ".. only:: marine\n\n   The drum shall be sealed.\n"
    )

    assert rated(write("a.rst", text)) == {
        LIFT: "verified",
        "The drum shall be sealed.": "supported",
    }


def test_a_latex_condition_of_unknown_value_is_in_doubt():
    text = "\\ifdefined\\marine\n\nThe drum shall be sealed.\n\n\\fi\n\n" + LIFT

    assert rated(write("a.tex", text)) == {
        LIFT: "verified",
        "The drum shall be sealed.": "supported",
    }


def test_a_book_is_read_in_the_order_of_its_spine_and_with_its_style_sheet():
    head = '<html><head><title/><link rel="stylesheet" href="../s.css"/></head><body>'
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="o/b.opf"/></container>',
        "o/b.opf": '<package><item id="a" href="t/a.xhtml"/><item id="b" href="t/b%20b.xhtml"/>'
        '<itemref idref="b"/><itemref idref="a"/><itemref idref="c"/></package>',
        "o/s.css": ".old { text-decoration: line-through }",
        "o/t/a.xhtml": f'{head}<p>The winch shall lift <span class="old">600</span> 900 kg.</p>',
        "o/t/b b.xhtml": f"{head}<h1>Winch</h1>",
    }
    with zipfile.ZipFile("a.epub", "w") as book:
        for name, content in parts.items():
            book.writestr(name, content)

    document = read("a.epub")

    assert (document.text, document.extent) == (f"Winch\n\n{LIFT}", 2)
    assert [gap.cause for gap in document.gaps] == ["lacks its part o/c"]


def test_hidden_members_of_an_archive_are_listed():
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in ("a.txt", ".b.txt", ".old/c.txt", ".old/d.txt", "__MACOSX/._a.txt"):
            archive.writestr(name, LIFT)

    files = result("requirements", "a.zip")["coverage"]["files"]

    assert {file["source"]: file["left_out"] for file in files} == {
        "a.zip!/a.txt": {},
        "a.zip!/.b.txt": {"hidden files": 1},
        "a.zip!/.old": {"hidden folders": 1},
    }


@pytest.mark.parametrize("step", ["readers.pdf.page.read_bullets", "layout.pages.take_charts"])
def test_a_fault_of_ours_is_owned_and_the_page_is_kept_in_doubt(monkeypatch, step):
    # With too many arguments, the error arises in the reader itself.
    monkeypatch.setattr(f"factmine_ingest.{step}", lambda: None)
    pdf = pymupdf.open()
    pdf.new_page().insert_text((72, 100), LIFT)
    pdf.save("a.pdf")

    document = read("a.pdf")

    assert (document.text, [caveat.is_grave for caveat in document.caveats]) == (LIFT, [True])
    assert "a fault in factmine" in document.gaps[0].cause


def test_a_table_knows_its_header_sections_caption_and_notes():
    rows = (
        "<tr><th rowspan=2>Size<th colspan=2>Limit<tr><th>Min<th>Max<tr><td colspan=3>Frame"
        "<tr><td>Gap<td>1<td>4<tr><td><td>2<td>5"
    )
    document = read(write("a.html", f"<p>Sizes</p><table>{rows}</table><p>* In mm.</p><p>End"))

    (table,) = document.tables

    names = [[document[cell] for cell in column] for column in table.columns]
    assert names == [["Size"], ["Limit", "Min"], ["Limit", "Max"]]
    assert [document[span] for span in (table.caption, *table.notes)] == ["Sizes", "* In mm."]
    last = table.first + len(table.rows) - 1
    assert (table.section_over(last), table.row_header_of(last)) == tuple(table.body[:2])


def test_an_empty_reference_in_xml_stands_for_its_target():
    path = write("a.xml", '<topic><p>It shall pass <xref linkend="T-4"/> twice.</p></topic>')

    assert read(path).text == "It shall pass [T-4] twice."


def test_ids_and_titles_that_nearly_touch_their_neighbours_keep_their_own_columns():
    pdf = pymupdf.open()
    page = pdf.new_page()
    rows = [("#", "Duty", ""), ("4.1", "Hold the load", "xx"), ("4.2", "Stop at the top", "xx")]
    for y, (number, text, ticks) in zip((100, 120, 140), rows, strict=True):
        page.insert_text((72, y), number, fontsize=10)
        page.insert_text((90, y), text, fontsize=10)
        for x, tick in zip((302, 316), ticks, strict=False):
            page.insert_text((x, y), tick, fontsize=10)
    page.insert_text((300, 100), "L1 L2", fontsize=10)
    pdf.save("a.pdf")

    assert tables_of("a.pdf") == [
        [
            ["#", "Duty", "L1", "L2"],
            ["4.1", "Hold the load", "x", "x"],
            ["4.2", "Stop at the top", "x", "x"],
        ]
    ]


def test_the_symbol_font_is_known_under_the_number_that_a_printer_gave_it():
    pdf = pymupdf.open()
    page = pdf.new_page()
    xref = page.insert_font("F4", fontbuffer=(symbol := pymupdf.Font("symb")).buffer)
    page.insert_text((72, 100), "At most 5 m")
    page.insert_text((72 + pymupdf.get_text_length("At most 5 m"), 100), "\u2126", fontname="F4")
    for number in range(1, pdf.xref_length()):
        for key in {"BaseFont", "FontName"}.intersection(pdf.xref_get_keys(number)):
            if "Symbol" in pdf.xref_get_key(number, key)[1]:
                pdf.xref_set_key(number, key, "/CIDFont+F4")
    codes = f"1 beginbfchar <{symbol.has_glyph(0x2126):04x}> <0057> endbfchar"
    space = "1 begincodespacerange <0000> <ffff> endcodespacerange"
    mapping = int(pdf.xref_get_key(xref, "ToUnicode")[1].split()[0])
    pdf.update_stream(mapping, f"begincmap {space} {codes} endcmap".encode())
    pdf.save("a.pdf")

    assert "5 mW" in pymupdf.open("a.pdf")[0].get_text()
    assert read("a.pdf").text == "At most 5 mΩ"


def test_a_figure_whose_sign_is_drawn_is_not_taken_for_a_plain_one():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((72, 100), "The release time shall be", fontsize=10)
    page.draw_polyline([(195, 93), (189, 96), (195, 99), (195, 93)], color=None, fill=(0, 0, 0))
    page.insert_text((197, 100), "5 ms in all cases.", fontsize=10)
    pdf.save("a.pdf")

    ((claim, confidence),) = rated("a.pdf").items()

    assert ("\ufffd" in claim, confidence) == (True, "uncertain")


@pytest.mark.parametrize(
    ("setting", "named"),
    [('<w:blink w:val="1"', "blink"), ('<w:rFonts w:ascii="Webdings"', "webdings")],
)
def test_a_word_run_under_unknown_markup_is_in_doubt(setting, named):
    run = f"<w:r><w:rPr>{setting}/></w:rPr><w:t>{LIFT}".encode()
    path = docx_of("a.docx", LIFT, "The rope shall be steel.")
    repacked(path, lambda _, part: part.replace(f"<w:r><w:t>{LIFT}".encode(), run))

    assert rated(path) == {LIFT: "supported", "The rope shall be steel.": "verified"}
    assert named in doubts(path)[LIFT]


def test_text_on_a_slide_that_has_no_fill_is_in_doubt():
    deck = pptx.Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 99, 99).text_frame
    frame.text = f"{LIFT}\nThe rope shall be steel."
    frame.paragraphs[0].runs[0].font.fill.background()
    deck.save("a.pptx")

    assert doubts("a.pptx") == {LIFT: "it stands under markup that is not known (noFill)"}


@pytest.mark.parametrize(
    "source",
    ["The winch shall [.withdrawn]#lift# 900 kg.", f"[.withdrawn]\n{LIFT}"],
    ids=["in a line", "on a block"],
)
def test_an_unknown_asciidoc_role_is_in_doubt(source):
    path = write("a.adoc", f"{source}\n\nThe rope shall be [.underline]#steel#.")

    assert rated(path) == {LIFT: "supported", "The rope shall be steel.": "verified"}


@pytest.mark.parametrize("sign", "≤±Ω")
def test_a_sign_that_is_drawn_as_outlines_is_told_by_its_shape(sign):
    typed = pymupdf.open()
    writer = pymupdf.TextWriter((0, 0, 595, 842))
    writer.append((188, 100), sign, pymupdf.Font("cour"), 11)
    writer.write_text(typed.new_page())
    outlines = pymupdf.open("svg", typed[0].get_svg_image(text_as_path=True).encode())
    pdf = pymupdf.open("pdf", outlines.convert_to_pdf())
    pdf[0].insert_text((72, 100), "The release time shall be", fontsize=10)
    pdf[0].insert_text((196, 100), "5 ms in all cases.", fontsize=10)
    pdf.save("a.pdf")

    ((claim, confidence),) = rated("a.pdf").items()

    assert (claim.split()[5][0], confidence) == (sign, "supported")
