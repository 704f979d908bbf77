"""Fact tables over product sheets: cells, relays, resins, inverters and sensors."""

import pymupdf
import pytest

from datasheets import cell, markdown, ranges, reasons, ruled_pdf, values
from documents import write
from support.command import result

pytestmark = pytest.mark.usefixtures("here")


def test_a_range_in_east_asian_punctuation_keeps_both_ends():
    rows = [["Item", "Data"], ["Ambient temperature", "-35℃～+95℃"], ["Mass", "14 g"]]
    markdown("relay.md", "QX4 relay", rows)
    assert ranges(cell("relay.md", "ambient temperature", "quantity", unit="degC")) == [(-35, 95)]


def test_an_east_asian_minus_sign_is_not_dropped():
    write("cell.md", "# KP20 cell\n\nService temperature: ﹣15℃—55℃\n\nMass: 12 g\n")
    assert ranges(cell("cell.md", "service temperature", "quantity", unit="degC")) == [(-15, 55)]


def test_the_number_of_a_test_standard_is_not_the_value():
    parts = {
        "": [["Property", "Standard", "Unit", "Values"]],
        "Mechanical data": [
            ["Impact Strength, 23 °C", "ISO 180/A", "kJ/m²", "11"],
            ["Yield Stress, 23 °C", "ISO 527", "MPa", "61"],
            ["Yield Strain, 23 °C", "ISO 527", "%", "3.1"],
            ["Tensile Modulus", "ISO 527", "MPa", "2850"],
            ["Bending Strength, 23 °C", "ISO 178", "MPa", "88"],
        ],
    }
    with pymupdf.open() as pdf:
        page, top = pdf.new_page(), 60
        page.insert_text((40, 50), "Norvex 40", fontname="hebo", fontsize=15)
        for band, rows in parts.items():
            page.insert_text((44, top + 20), band, fontsize=10)
            top += 32
            for row in rows:
                for text, left, right in zip(
                    row, (40, 240, 330, 400), (240, 330, 400, 470), strict=True
                ):
                    page.draw_rect(pymupdf.Rect(left, top, right, top + 20), width=0.5)
                    page.insert_text((left + 4, top + 14), text, fontsize=9)
                top += 20
        pdf.save("resin.pdf")
    assert values(cell("resin.pdf", "tensile modulus", "quantity", unit="MPa")) == [2850]


def test_two_ranges_in_one_cell_are_not_joined_into_one_number():
    rows = [
        ["", "HV-3", "HV-5", "HV-8"],
        ["Tracking range [V]", "120-550", "210-650 260-650", ""],
        ["Mass [kg]", "14", "15", "19"],
    ]
    markdown("range.md", "HV inverters", rows)
    found = cell("range.md", "tracking range", "quantity", unit="V")
    (conflict,) = found["placeholders"]
    assert (ranges(found), conflict["reason"]) == ([], "conflict")
    assert conflict["why"] == "stated as 120 to 550 V; 210 to 650 V; 260 to 650 V"


def test_models_that_share_a_value_all_pass_a_filter():
    rows = [
        ["Model", "WP-10", "WP-20", "WP-30", "WP-40"],
        ["Rated power [kW]", "1.1", "1.5", "2.2", "4.0"],
        ["Weight [kg]", "18", "18", "18", "31"],
    ]
    markdown("pumps.md", "WP pumps", rows)
    found = result("ask", "Which pumps have a weight below 20 kg?", "pumps.md", "--jobs", "1")
    text = found["answers"][0]["text"]
    assert all(model in text for model in ("WP-10", "WP-20", "WP-30")), text


def test_a_value_printed_once_for_all_models_fills_every_row():
    rows = [
        ["Model", "TR-2", "TR-4", "TR-6"],
        ["Rated power", "2000 W", "4000 W", "6000 W"],
        ["Rated current", "9 A", "18 A", "27 A"],
        ["Weight", "13 kg"],
    ]
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((40, 60), "TR converters", fontname="hebo", fontsize=15)
        for r, row in enumerate(rows):
            page.draw_line((40, 86 + 20 * r), (480, 86 + 20 * r), width=0.5)
            for c, text in enumerate(row):
                x = 300 if (len(row), c) == (2, 1) else [44, 200, 300, 400][c]
                page.insert_text((x, 100 + 20 * r), text, fontsize=9)
        page.draw_line((40, 166), (480, 166), width=0.5)
        pdf.save("family.pdf")
    fields = ["--field", "rated power:quantity:W", "--field", "weight:quantity:kg"]
    facts = result("table", "family.pdf", "--rows", *fields, "--jobs", "1")["facts"]
    weights = {fact["item"]: fact["value"] for fact in facts if fact["field"] == "weight"}
    assert weights == {"TR-2": 13, "TR-4": 13, "TR-6": 13}


def test_the_second_of_two_ratings_in_a_cell_is_not_lost():
    rows = [["Item", "Data"], ["Max. switching voltage", "48VDC 230VAC"], ["Mass", "4 g"]]
    markdown("relay.md", "QX2 relay", rows)
    found = cell("relay.md", "max. switching voltage", "quantity", unit="V")
    assert sorted(values(found)) == [48, 230]


def test_another_parameter_in_the_same_unit_does_not_fill_the_field():
    rows = [["Item", "Data"], ["Nominal Voltage", "3.85 V"], ["Nominal Capacity", "940 mAh"]]
    markdown("cell.md", "KP94 cell", rows)
    question = "What voltage is the cell charged to?"
    found = cell("cell.md", "charge voltage", "quantity", unit="V", description=question)
    assert (values(found), reasons(found)) == ([], ["not_found"])


def test_a_sub_label_inside_a_cell_picks_its_own_value():
    rows = [
        ["Item", "Data"],
        ["Nominal voltage", "3.2 V"],
        ["Temperature", "Charge: 5 to 40 °C\nDischarge: -15 to 55 °C\nStorage: -25 to 35 °C"],
        ["Mass", "71 g"],
    ]
    ruled_pdf("cell.pdf", "KP26 cell", rows, [120, 200])
    assert ranges(cell("cell.pdf", "discharge temperature", "quantity", unit="degC")) == [(-15, 55)]


def test_a_label_in_two_languages_is_found_by_its_english_half():
    rows = [
        ["No.", "项目 Item", "规格 Specification", "条件 Condition"],
        ["3.1.1", "额定能量 Rated energy", "160Wh", "N.A."],
        ["3.1.2", "单体质量 Cell Weight", "1.15±0.05Kg", "N.A."],
    ]
    markdown("cell.md", "KP50 cell", rows)
    assert values(cell("cell.md", "weight", "quantity", unit="g")) == [1150]


def test_a_test_speed_column_does_not_hide_the_value():
    rows = [
        ["PROPERTY 项目", "TEST METHOD 方法", "TEST CONDITION 条件", "UNITS 单位", "NORVEX 7"],
        ["Tensile Strength 抗拉强度", "ISO 527", "5 mm / min", "MPa", "63"],
        ["Flexural Modulus 弯曲模量", "ISO 178", "2 mm / min", "MPa", "3150"],
        ["Flexural Strength 抗弯强度", "ISO 178", "2 mm / min", "MPa", "94"],
    ]
    markdown("resin.md", "Norvex 7", rows)
    assert values(cell("resin.md", "flexural modulus", "quantity", unit="MPa")) == [3150]


def test_a_value_with_a_plain_form_is_found_under_its_usual_other_name():
    rows = [["General", "TR-9"], ["Weight", "21 kg"], ["Degree of protection", "IP54"]]
    markdown("drive.md", "TR-9 drive", rows)
    question = "What is the ingress protection rating?"
    assert values(cell("drive.md", "IP rating", description=question)) == ["IP54"]


def test_a_logo_does_not_keep_a_field_from_being_not_stated():
    rows = [["Item", "Data"], ["Supply voltage", "12 V"], ["Range", "6 m"], ["Beam angle", "20°"]]
    ruled_pdf("plain.pdf", "US6 sensor", rows, [140, 120])
    logo = pymupdf.Pixmap(pymupdf.csRGB, pymupdf.IRect(0, 0, 240, 120))
    logo.set_rect(logo.irect, (20, 60, 160))
    logo.set_rect(pymupdf.IRect(30, 30, 90, 90), (240, 160, 0))
    with pymupdf.open("plain.pdf") as pdf:
        pdf[0].insert_image(pymupdf.Rect(430, 20, 550, 80), pixmap=logo)
        pdf.save("branded.pdf")
    plain, branded = (cell(f, "weight", "quantity", unit="g") for f in ("plain.pdf", "branded.pdf"))
    assert reasons(branded) == reasons(plain) == ["not_stated"]


def test_a_melt_flow_rate_can_be_asked_for_in_its_own_unit():
    write("resin.md", "# Norvex 12\n\nMelt flow rate: 14 g/10 min\n\nColour: natural\n")
    assert values(cell("resin.md", "melt flow rate", "quantity", unit="g/10 min")) == [14]
