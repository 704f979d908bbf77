"""Digital PDFs, set as printers and typesetters set them."""

import textwrap

import pymupdf
import pytest

from support.command import claims_from, result

pytestmark = pytest.mark.usefixtures("here")


def blank():
    pdf = pymupdf.open()
    return pdf, pdf.new_page()


def is_disclosed(found):
    coverage = found["coverage"]
    return bool(coverage["gaps"]) or any(file["left_out"] for file in coverage["files"])


def test_two_columns_in_capitals_are_read_as_prose():
    seller = (
        "THE SELLER SHALL NOT BE LIABLE FOR ANY LOSS OF PROFIT OR OF DATA THAT ARISES FROM THE "
        "USE OF THE GOODS BY ANY PERSON, UNLESS THE LOSS WAS CAUSED BY A DEFECT OF WHICH THE "
        "SELLER KNEW ON THE DAY OF THE SALE."
    )
    buyer = (
        "THE BUYER SHALL INSURE THE GOODS AGAINST FIRE, FLOOD AND THEFT FROM THE DAY OF DELIVERY "
        "UNTIL THE DAY ON WHICH THE LAST PART OF THE PRICE AND OF ANY INTEREST ON IT HAS BEEN "
        "RECEIVED IN FULL."
    )
    pdf, page = blank()
    for x, text in ((50, seller), (310, buyer)):
        page.insert_text((x, 100), textwrap.wrap(text, 40), fontsize=9)
    pdf.save("terms.pdf")

    assert claims_from("requirements", "terms.pdf") == [seller, buyer]


def test_a_file_attached_to_a_pdf_is_read_or_counted_as_left_out():
    annex, page = blank()
    page.insert_text((72, 100), "Each crate shall be sealed.")
    pdf, page = blank()
    page.insert_text((72, 100), "The supplier shall meet the attached annex.")
    pdf.embfile_add("annex.pdf", annex.tobytes(), filename="annex.pdf")
    pdf.save("order.pdf")

    found = result("requirements", "order.pdf")

    assert any("crate" in fact["claim"] for fact in found["facts"]) or is_disclosed(found)


def test_a_line_drawn_as_outlines_among_text_is_read_or_counted_as_left_out():
    _, source = blank()
    source.insert_text((72, 220), "The ramp shall not be steeper than 8 degrees.")
    drawing = pymupdf.open("svg", source.get_svg_image(text_as_path=True).encode())
    pdf, page = blank()
    prose = "This note describes the loading dock and the ramps that lead to it from the yard. "
    page.insert_textbox((72, 72, 520, 200), prose * 6)
    page.show_pdf_page(page.rect, pymupdf.open("pdf", drawing.convert_to_pdf()))
    pdf.save("dock.pdf")

    found = result("requirements", "dock.pdf")

    assert any("steeper" in fact["claim"] for fact in found["facts"]) or is_disclosed(found)
