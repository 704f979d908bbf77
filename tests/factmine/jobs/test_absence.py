"""Every job gives the same true reason for an answer that it does not have."""

import docx
import openpyxl
import pymupdf
import pytest

import factmine
from documents import docx_of, html_table, pdf_of, picture_of, save, write

pytestmark = pytest.mark.usefixtures("here")
SETTINGS = factmine.Settings(jobs=1)
VAGUE = "Nobody has yet weighed it, so its mass is anyone's guess."
STATED = "Mass: 480 kg"
SILENT = "The casing is painted blue all over."


def by_table(path):
    return factmine.table(path, fields=["mass:quantity"], settings=SETTINGS)


def by_question(path):
    return factmine.ask("What is the mass?", path, settings=SETTINGS)


def by_recipe(path):
    recipe = write("recipe.yaml", "schema: {fields: [{name: mass, type: quantity}]}")
    return factmine.mine(recipe, path, settings=SETTINGS)


def by_comparison(path):
    other = write("other.md", "Mass: 42 kg")
    return factmine.compare(other, path, fields=["mass:quantity"], settings=SETTINGS)


def told(result):
    (placeholder,) = result.placeholders
    return placeholder.reason, [item.quote for item in placeholder.evidence]


def workbook(hidden):
    book = openpyxl.Workbook()
    book.active.append(["Colour", "blue"])
    book.active.append(hidden)
    book.active.row_dimensions[2].hidden = True
    book.save("a.xlsx")
    return "a.xlsx"


@pytest.mark.parametrize("job", [by_table, by_question, by_recipe, by_comparison])
def test_reason_tells_silence_from_an_answer_not_found_and_from_a_part_not_read(job):
    assert told(job(write("a.md", SILENT))) == ("not_stated", [])
    assert told(job(write("a.md", f"{SILENT} {VAGUE}"))) == ("not_found", [VAGUE])
    assert told(job(workbook(["Mass", "42 kg"]))) == ("not_examined", [])


def test_blank_label_is_not_stated_whatever_else_speaks_of_it():
    reason, (label,) = told(
        by_table(write("a.md", f"Colour: blue\n\nMass:\n\nTag: P-1\n\n{VAGUE}"))
    )

    assert (reason, label.rstrip(":")) == ("not_stated", "Mass")


def test_value_of_the_right_measure_speaks_of_the_field():
    text = "Colour: blue\n\nTag: P-1\n\nMake: Ashby\n\nA crane must lift 620 kg."
    fields = ["colour", "tag", "make", "mass:quantity"]

    result = factmine.table(write("a.md", text), fields=fields, settings=SETTINGS)

    assert told(result) == ("not_found", ["A crane must lift 620 kg."])


def test_empty_cell_of_an_item_is_not_stated_though_its_column_is_named():
    rows = ("Tag", "Power", "Mass"), ("P-101", "37 kW", "400 kg"), ("P-102", "45 kW", "")
    fields = ["power:quantity", "mass:quantity"]

    result = factmine.table(write("a.html", html_table(*rows)), fields=fields, rows=True)

    assert told(result) == ("not_stated", [])


def test_picture_may_hold_the_answer_but_a_watermark_does_not():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((72, 100), f"{SILENT}\n" * 8)
    slanted = pymupdf.Point(200, 500), pymupdf.Matrix(45)
    page.insert_text(slanted[0], "DRAFT", fontsize=80, color=(0.8, 0.8, 0.8), morph=slanted)
    pdf.save("marked.pdf")
    page.insert_image((72, 600, 172, 620), pixmap=pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 90, 18)))
    pdf.save("pictured.pdf")

    marked, pictured = by_table("marked.pdf"), by_table("pictured.pdf")

    assert list(marked.coverage.files[0].left_out) == ["watermarks"]
    assert (told(marked)[0], told(pictured)[0]) == ("not_stated", "not_examined")
    assert "pictures" in pictured.placeholders[0].why
    assert pictured.coverage.complete


def test_topic_that_is_spoken_of_but_has_no_requirement_is_not_found():
    result = factmine.requirements(write("a.md", VAGUE), about="mass")

    assert told(result) == ("not_found", [VAGUE])


@pytest.mark.parametrize(
    ("text", "expected"), [(SILENT, ("not_stated", [])), (VAGUE, ("not_found", [VAGUE]))]
)
def test_silence_of_a_model_does_not_show_that_nothing_is_stated(text, expected, mock_model):
    path, model = write("a.md", text), mock_model.settings()
    recipe = write("recipe.yaml", "question: What is the mass?")

    assert told(factmine.ask("List all masses", path, model=model)) == expected
    assert told(factmine.mine(recipe, path, model=model)) == expected


@pytest.mark.parametrize("format", ["table", "markdown", "csv", "jsonl", "html", "reqif"])
def test_closest_passage_is_cited_in_each_format_and_is_no_failure(format, cli):
    done = cli("ask", "What is the mass?", write("a.md", f"{SILENT}\n\n{VAGUE}"), "-f", format)

    assert "not found" in done.stdout.replace("\\", "").replace("_", " ")
    assert "a.md:3" in done.stdout


def illegible_picture_in_word():
    document = docx.Document(docx_of("a.docx", SILENT))
    picture_of(STATED).resize((60, 80)).save("mass.png")
    document.add_picture("mass.png")
    document.save("a.docx")
    return "a.docx"


def hidden_row():
    return workbook(["Mass", "480 kg"])


def test_a_value_drawn_as_outlines_is_read_and_never_verified():
    drawing = pymupdf.open(pdf_of("plain.pdf", STATED))[0].get_svg_image(text_as_path=True)
    pdf = pymupdf.open("pdf", pymupdf.open("svg", drawing.encode()).convert_to_pdf())
    pdf[0].insert_text((72, 60), SILENT)

    (fact,) = by_table(save(pdf, "a.pdf")).facts

    assert fact.confidence != "verified"
    assert fact.quote in STATED


@pytest.mark.parametrize(
    "build",
    [
        illegible_picture_in_word,
        hidden_row,
    ],
)
def test_a_value_in_an_unread_part_is_not_called_not_stated(build):
    assert told(by_table(build())) == ("not_examined", [])
