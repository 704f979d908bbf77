"""Office files that the standard allows."""

import zipfile
from pathlib import Path

import docx
import openpyxl
import pytest
import xlsxwriter
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from support.command import claims_from, result

pytestmark = pytest.mark.usefixtures("here")

STRICT = {
    b"schemas.openxmlformats.org/spreadsheetml/2006": b"purl.oclc.org/ooxml/spreadsheetml",
    b"schemas.openxmlformats.org/officeDocument/2006": b"purl.oclc.org/ooxml/officeDocument",
}
HIDDEN = "<w:rPr><w:vanish/></w:rPr>"


def words(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, look_of_end=""):
    return (
        '<w:r><w:fldChar w:fldCharType="begin"/></w:r>'
        f"<w:r>{look_of_end}<w:instrText>{code}</w:instrText></w:r>"
        f'<w:r>{look_of_end}<w:fldChar w:fldCharType="end"/></w:r>'
    )


def write_docx(name, *paragraphs):
    document = docx.Document()
    for runs in paragraphs:
        document.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:p>"))
    document.save(name)


def values(found, confidence="verified"):
    return [fact["value"] for fact in found["facts"] if fact["confidence"] == confidence]


def test_a_strict_open_xml_workbook_is_read_or_is_a_gap():
    book = openpyxl.Workbook()
    book.active.append(["Id", "Requirement"])
    book.active.append(["G-1", "The gate shall close at dusk."])
    book.save("usual.xlsx")
    with zipfile.ZipFile("usual.xlsx") as usual, zipfile.ZipFile("strict.xlsx", "w") as strict:
        for name in usual.namelist():
            content = usual.read(name)
            for old, new in STRICT.items():
                content = content.replace(old, new)
            strict.writestr(name, content)
    found = result("requirements", "strict.xlsx")
    assert found["facts"] or found["coverage"]["gaps"]


def test_text_after_a_field_whose_end_is_hidden_is_read():
    write_docx(
        "spec.docx",
        words("Scope") + field('TC "Scope"', HIDDEN),
        words("The fan shall turn clockwise."),
        words("The lamp shall glow amber."),
    )
    assert claims_from("requirements", "spec.docx") == [
        "The fan shall turn clockwise.",
        "The lamp shall glow amber.",
    ]


def test_a_symbol_field_does_not_turn_micrometres_into_metres():
    micro = field(r'SYMBOL 109 \f "Symbol" \s 10')
    write_docx("spec.docx", words("The gap shall be at most 5 ") + micro + words("m."))
    facts = result("requirements", "spec.docx")["facts"]
    assert [fact["claim"] for fact in facts] == ["The gap shall be at most 5 μm."]


def test_a_formula_that_was_never_calculated_is_not_a_verified_zero():
    """XlsxWriter, and so pandas, stores 0 and asks for a calculation on loading."""
    with xlsxwriter.Workbook("masses.xlsx") as book:
        sheet = book.add_worksheet()
        rows = [("Item", "Value"), ("Pump", 40), ("Motor", 25), ("Total mass", "=B2+B3")]
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    found = result("table", "masses.xlsx", "--field", "total mass:number")

    assert (found["facts"], [p["reason"] for p in found["placeholders"]]) == ([], ["unreadable"])


@pytest.mark.needs("soffice")
def test_conversion_does_not_put_its_own_values_into_fields():
    Path("KX-441.rtf").write_text(
        r"{\rtf1\ansi File name: {\field{\*\fldinst FILENAME}{\fldrslt KX-441.rtf}}\par}"
    )
    found = result("table", "KX-441.rtf", "--field", "file name", "--local-models", "none")
    assert values(found) == ["KX-441.rtf"]
