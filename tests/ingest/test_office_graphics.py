import io

import docx
import pptx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

import factmine
from documents import picture_of, read, tables_of
from factmine_ingest import limits
from factmine_ingest.read_options import Ocr

pytestmark = pytest.mark.usefixtures("here")

RULE = "The hoist shall lift 750 kg."
DIAGRAM = "http://schemas.openxmlformats.org/drawingml/2006/diagram"


def word_with(picture, name="a.docx"):
    document = docx.Document()
    document.add_paragraph("Hoists")
    picture.save(content := io.BytesIO(), "PNG")
    document.add_picture(content)
    document.save(name)
    return name


def picture_of_rule():
    return picture_of(f"<p>{RULE}</p>").crop((0, 100, 900, 300))


@pytest.mark.needs("tesseract")
def test_picture_of_text_is_cited_at_its_paragraph_and_is_never_verified():
    (fact,) = factmine.requirements(word_with(picture_of_rule())).facts

    assert (fact.claim, fact.evidence_path) == (RULE, "a.docx#paragraph=2")
    assert fact.confidence != "verified"


def test_picture_is_counted_as_left_out_where_ocr_is_off():
    assert read(word_with(picture_of_rule()), ocr=Ocr.NEVER).left_out == (("pictures", 1),)


def test_text_is_still_read_when_the_time_for_pictures_has_run_out(monkeypatch):
    monkeypatch.setattr(limits, "OFFICE_PICTURE_SECONDS", 0)

    document = read(word_with(picture_of_rule()))

    assert (document.text, document.left_out) == ("Hoists", (("pictures", 1),))


@pytest.mark.parametrize(("colour", "places"), [("red", []), ("blue", ["new.docx#paragraph=2"])])
def test_replaced_picture_with_no_text_is_an_open_question(colour, places):
    old = word_with(Image.new("RGB", (40, 40), "red"), "old.docx")
    new = word_with(Image.new("RGB", (40, 40), colour), "new.docx")

    questions = [placeholder.question for placeholder in factmine.compare(old, new).placeholders]

    assert questions == [f"Has the picture at {place} changed?" for place in places]


def test_chart_gives_its_data_as_a_table():
    data = CategoryChartData(number_format="0%")
    data.categories = ["North", "South"]
    data.add_series("Load", [0.4, 0.75])
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts.get_by_name("Blank")).shapes
    shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 900_000, 900_000, data)
    deck.save("a.pptx")

    assert tables_of("a.pptx") == [[["", "Load"], ["North", "40%"], ["South", "75%"]]]


def test_smart_art_gives_its_nested_list():
    points = "".join(
        f'<pt modelId="{n}"><t><a:p><a:r><a:t>{text}</a:t></a:r></a:p></t></pt>'
        for n, text in enumerate(["", "Weld", "Build", "Test"])
    )
    links = "".join(
        f'<cxn srcId="{parent}" destId="{child}" srcOrd="{order}"/>'
        for parent, child, order in [(0, 3, 1), (0, 2, 0), (2, 1, 0)]
    )
    model = f'<dataModel xmlns="{DIAGRAM}" {nsdecls("a")}><ptLst>{points}</ptLst>'
    model += f"<cxnLst>{links}</cxnLst></dataModel>"
    document = docx.Document()
    part = Part(PackURI("/word/diagrams/data1.xml"), "application/xml", model.encode())
    link = document.part.relate_to(part, "diagramData")
    drawing = (
        f'<w:drawing {nsdecls("w", "r")}><relIds xmlns="{DIAGRAM}" r:dm="{link}"/></w:drawing>'
    )
    document.add_paragraph().add_run().element.append(parse_xml(drawing))
    document.save("a.docx")

    found = read("a.docx")

    items = [(found[block.span], block.level) for block in found.blocks]
    assert items == [("Build", 0), ("Weld", 1), ("Test", 0)]
