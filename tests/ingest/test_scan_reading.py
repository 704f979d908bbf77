"""Scans and photographs that are less than ideal."""

import math

import cv2
import numpy
import pymupdf
import pytest

from support.command import result

pytestmark = pytest.mark.usefixtures("here")


def blank():
    pdf = pymupdf.open()
    return pdf, pdf.new_page()


def trusted(found):
    return [fact["claim"] for fact in found["facts"] if fact["confidence"] != "uncertain"]


def test_a_scan_in_strips_is_read_from_its_picture_and_not_from_the_text_beneath():
    true = "The valve shall close within 8 seconds.\n\nThe lid shall not weigh over 15 kg.\n\n"
    true += "This part describes the store and the yard, and gives reasons for their layout. " * 6
    _, paper = blank()
    paper.insert_textbox((72, 72, 520, 700), true)
    pdf, page = blank()
    page.insert_textbox((72, 72, 520, 700), true.replace("8 s", "3 s").replace("not", "nol"))
    for strip in (pymupdf.Rect(0, 0, 595, 421), pymupdf.Rect(0, 421, 595, 842)):
        page.insert_image(strip, pixmap=paper.get_pixmap(dpi=200, clip=strip, colorspace="gray"))
    pdf.save("store.pdf", deflate=True)

    found = trusted(result("requirements", "store.pdf"))

    assert "The valve shall close within 3 seconds." not in found
    assert "The valve shall close within 8 seconds." in found


def test_lines_in_a_photo_taken_from_one_side_are_not_spliced_together():
    endings = [
        "main pump shall deliver 40 litres a minute at a pressure of 6 bar on each day of the year",
        "inlet valve shall not open while the level in the tank is above 3 metres from the floor",
        "alarm horn shall sound within 12 seconds of any loss of power to the control cabinet",
        "standby fan shall start when the air in the pump room is warmer than 35 degrees",
    ]
    _, paper = blank()
    for row, ending in enumerate(endings * 4):
        paper.insert_text((50, 90 + 22 * row), f"R-{row + 1} The {ending}.", fontsize=10.5)
    scan = paper.get_pixmap(dpi=170, colorspace="gray")
    pixels = numpy.frombuffer(scan.samples, numpy.uint8).reshape(scan.h, scan.w)
    corners = numpy.float32([[0, 0], [scan.w, 0], [scan.w, scan.h], [0, scan.h]])
    seen = numpy.float32([[120, 220], [1560, 80], [1580, 2140], [130, 1980]])
    view = cv2.getPerspectiveTransform(corners, seen)
    cv2.imwrite("photo.jpg", cv2.warpPerspective(pixels, view, (1700, 2200), borderValue=70))

    found = result("requirements", "photo.jpg")

    spoilt = [claim for claim in trusted(found) if not any(e in claim.lower() for e in endings)]
    assert spoilt == []
    assert found["facts"] or found["coverage"]["gaps"]


def test_a_page_of_handwriting_that_gave_no_text_is_a_gap():
    pixels = numpy.full((2200, 1700), 235, numpy.uint8)
    for row in range(12):
        x = 150
        for word in range(6):
            steps = numpy.arange(0, 2 * math.pi * (4 + (row + word) % 4), 0.1)
            height = 14 + 12 * numpy.sin(steps / 4.3 + row * word) ** 4
            across = x + 5 * steps - 9 * numpy.sin(steps)
            down = 250 + 130 * row + height * numpy.cos(steps)
            cv2.polylines(pixels, [numpy.int32(numpy.c_[across, down])], False, 40, 3)
            x = across[-1] + 45
    pdf, page = blank()
    page.insert_image(page.rect, stream=cv2.imencode(".png", pixels)[1].tobytes())
    pdf.save("letter.pdf", deflate=True)

    assert result("requirements", "letter.pdf")["coverage"]["gaps"]
