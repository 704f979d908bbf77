"""Fact tables over datasheets: no wrong value, and no `not_stated` for what the page states."""

import csv
import io
import re

import pymupdf
import pytest

from datasheets import cell, markdown, ranges, reasons, ruled_pdf, values
from documents import write
from support.command import printed, result

pytestmark = pytest.mark.usefixtures("here")


def test_a_bound_is_not_exported_as_an_exact_value():
    write("oil.md", "# Quench oil\n\nFlash point: > 140 °C\n\nColour: amber\n")
    text = printed("table", "oil.md", "--field", "flash point:quantity:degC", "--format", "csv")
    header, row = list(csv.reader(io.StringIO(text.lstrip("\ufeff"))))[:2]
    cells = [
        c
        for h, c in zip(header, row, strict=True)
        if not re.search("quote|claim|evidence", h, re.I)
    ]
    assert any(re.search(r">|above|more than|greater|lower bound|\[fact", c) for c in cells), row


def test_a_range_with_bracketed_conversions_keeps_its_upper_end():
    write("wax.md", "# Casting wax\n\nMelting point: 60°C (140°F) - 75°C (167°F)\n")
    assert ranges(cell("wax.md", "melting point", "quantity", unit="degC")) == [(60, 75)]


def test_the_next_column_header_is_not_the_value_of_a_column():
    rows = [
        ["Regulatory scheme", "UN number", "Goods as shipped", "Packing"],
        ["Road class", "UN1263", "Paint", "3"],
        ["Sea class", "UN1263", "Paint", "3"],
    ]
    ruled_pdf("primer.pdf", "Transport of the primer", rows, [120, 90, 150, 60])
    assert values(cell("primer.pdf", "UN number")) == ["UN1263"]


def test_a_test_condition_in_a_label_is_not_its_value():
    rows = [
        ["Item", "Symbol", "Rating", "Unit"],
        ["Collector to Emitter Voltage (VBE = 0 V)", "VCES", "650", "V"],
        ["Gate to Emitter Voltage (VCE = 0 V)", "VGES", "30", "V"],
    ]
    ruled_pdf("switch.pdf", "KT650 ratings", rows, [230, 70, 70, 50])
    found = cell(
        "switch.pdf",
        "collector-emitter voltage",
        "quantity",
        unit="V",
        description="What is the maximum rated collector-emitter voltage?",
    )
    assert values(found) == [650]


def test_the_condition_that_the_field_asks_for_picks_the_row():
    rows = [
        ["Characteristic", "Test Condition", "Typ.", "Max", "Unit"],
        ["Dropout voltage", "Load = 100 mA", "90", "140", "mV"],
        ["", "Load = 800 mA", "410", "620", "mV"],
        ["Ripple rejection", "f = 120 Hz", "66", "70", "dB"],
    ]
    markdown("regulator.md", "LR80 regulator", rows)
    found = cell(
        "regulator.md",
        "maximum dropout voltage",
        "quantity",
        unit="mV",
        description="What is the maximum dropout voltage at a load of 800 mA?",
    )
    assert (values(found), reasons(found)) == ([620], [])


def test_a_sibling_parameter_does_not_answer_for_the_field():
    rows = [
        ["Parameter", "Conditions", "Max", "Unit"],
        ["Bus voltage", "Fan on", "560", "V"],
        ["Continuous motor brake coil current", "Fan on", "2", "A"],
    ]
    markdown("drive.md", "Servo drive SD18", rows)
    found = cell("drive.md", "continuous motor current", "quantity", unit="A")
    assert (values(found), reasons(found)) == ([], ["not_found"])


def test_disposal_advice_is_not_the_product_name():
    write(
        "cleaner.md",
        "# Safety data sheet\n\n## 1. Identification\n\nTrade name: Brightwell Tile Cleaner\n\n"
        "## 13. Disposal\n\nProduct: Return leftovers to a licensed collector.\n",
    )
    assert values(cell("cleaner.md", "product name")) == ["Brightwell Tile Cleaner"]


def test_min_and_max_columns_are_a_range_and_no_conflict():
    rows = [
        ["Parameter", "Min", "Max", "Unit"],
        ["Storage temperature", "-25", "95", "°C"],
        ["Relative humidity", "5", "90", "%"],
    ]
    ruled_pdf("sensor.pdf", "Level sensor limits", rows, [170, 60, 60, 50])
    assert ranges(cell("sensor.pdf", "storage temperature", "quantity", unit="degC")) == [(-25, 95)]


def test_the_maximum_of_a_stated_range_is_found():
    write("relay.md", "# Relay R4\n\nOperating temperature range: -30 to +105 °C\n")
    found = cell("relay.md", "maximum operating temperature", "quantity", unit="degC")
    assert values(found) == [105]


def test_a_hyphenated_to_does_not_hide_a_label():
    rows = [
        ["Parameter", "Symbol", "Value", "Unit"],
        ["Anode-to-Cathode Voltage", "VAK", "400", "V"],
        ["Holding Current", "IH", "15", "mA"],
    ]
    markdown("thyristor.md", "TH400", rows)
    assert values(cell("thyristor.md", "anode-cathode voltage", "quantity", unit="V")) == [400]


def test_a_label_with_a_slashed_alternative_is_found():
    rows = [["Property", "Value"], ["Boiling point/range", "141 °C"], ["Odour", "Faint"]]
    markdown("solvent.md", "Solvent S9", rows)
    assert values(cell("solvent.md", "boiling point", "quantity", unit="degC")) == [141]


def test_a_condition_cell_between_label_and_value_is_passed_over():
    rows = [
        ["Parameter", "", "Symbol", "Limit", "Unit"],
        ["Collector current", "Case at 25°C", "IC", "42", "A"],
        ["Isolation voltage", "One minute", "VISO", "2500", "V"],
    ]
    markdown("module.md", "PM42 module", rows)
    assert values(cell("module.md", "collector current", "quantity", unit="A")) == [42]


def test_labels_stacked_in_one_cell_share_their_value():
    rows = [
        ["Characteristic", "Symbol", "Value", "Unit"],
        ["Rated Insulation Voltage\nRated Working Voltage", "UI\nUE", "690", "V"],
        ["Rated Thermal Current", "ITH", "32", "A"],
    ]
    ruled_pdf("contactor.pdf", "Contactor C32", rows, [190, 70, 70, 50])
    found = cell("contactor.pdf", "rated insulation voltage", "quantity", unit="V")
    assert values(found) == [690]


def test_the_one_character_celsius_sign_is_a_unit():
    rows = [
        ["Parameter", "Value", "Unit"],
        ["Soldering temperature", "255", "℃"],
        ["Forward current", "30", "mA"],
    ]
    markdown("lamp.md", "Indicator lamp", rows)
    assert values(cell("lamp.md", "soldering temperature", "quantity", unit="degC")) == [255]


def test_a_value_in_the_running_header_is_found():
    with pymupdf.open() as pdf:
        for topic in ("Handling", "Storage", "First aid", "Disposal"):
            page = pdf.new_page()
            page.insert_text((380, 30), "Revision date: 14 Mar 2021", fontsize=9)
            page.insert_text((60, 140), topic, fontname="hebo", fontsize=14)
            page.insert_text((60, 170), f"Follow the site rules on {topic.lower()} of this resin.")
        pdf.save("resin.pdf")
    assert values(cell("resin.pdf", "revision date", "date")) == ["2021-03-14"]


def test_a_note_mark_is_no_exponent():
    write(
        "fuse.md",
        "# Fuse holder\n\n| Parameter | Value | Unit |\n|---|---|---|\n"
        "| Rated current | 10² | A |\n"
        "| Rated voltage | 250¹ | V |\n\n¹ Alternating current only.\n\n² In free air.\n",
    )
    found = cell("fuse.md", "rated current", "quantity", unit="A")
    (fact,) = found["facts"]
    assert "10²" in fact["claim"]
    assert fact["value"] == 10 or fact["confidence"] == "uncertain"


def test_the_ticks_of_a_chart_are_no_values():
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((60, 70), "Fan F12: typical curves", fontname="hebo", fontsize=14)
        page.draw_rect((150, 120, 400, 320), width=0.8)
        page.draw_bezier((150, 130), (250, 140), (350, 220), (400, 320))
        for n in range(6):
            page.insert_text((128, 323 - 40 * n), str(50 * n), fontsize=8)
            page.insert_text((147 + 50 * n, 334), str(20 * n), fontsize=8)
        page.insert_text((118, 265), "Static Pressure (Pa)", fontsize=8, rotate=90)
        page.insert_text((245, 350), "Air Flow (m3/h)", fontsize=8)
        page.insert_text((190, 372), "Figure 2. Pressure against flow", fontsize=9)
        pdf.save("fan.pdf")
    found = cell("fan.pdf", "static pressure", "quantity", unit="Pa")
    assert (values(found), reasons(found)) == ([], ["not_found"])


def test_a_symbol_in_a_test_condition_is_not_the_rating():
    rows = [
        ["Parameter", "Test conditions", "Typ", "Unit"],
        ["Quiescent current", "VIN = 12 V", "40", "µA"],
        ["Start-up time", "No load", "3", "ms"],
    ]
    markdown("converter.md", "Converter characteristics", rows)
    found = cell("converter.md", "maximum input voltage", "quantity", unit="V", aliases=["VIN"])
    assert (values(found), reasons(found)) == ([], ["not_found"])


def test_two_figures_on_two_lines_of_a_cell_are_not_one_number():
    rows = [
        ["Characteristic", "Conditions", "Value", "Unit"],
        ["Load current", "Case at 25°C\nCase at 90°C", "240\n170", "A"],
        ["Blocking voltage", "Gate open", "60", "V"],
    ]
    ruled_pdf("switch.pdf", "Power switch PS240", rows, [130, 110, 70, 50])
    assert values(cell("switch.pdf", "load current", "quantity", unit="A")) == [240, 170]


def test_a_column_is_read_downwards_and_not_along_the_headers_in_another_form():
    rows = [
        ["Sales territory", "Tariff code", "Wording on declaration", "Duty"],
        ["Import category", "8413.70", "Centrifugal pump", "2"],
        ["Export category", "8413.70", "Centrifugal pump", "4"],
    ]
    markdown("customs.md", "Customs data", rows)
    assert values(cell("customs.md", "tariff code")) == ["8413.70"]


def test_the_rating_of_an_accessory_is_not_that_of_the_unit_in_another_form():
    rows = [
        ["Rating", "Value", "Unit"],
        ["Duct diameter", "160", "mm"],
        ["Nominal heater pilot lamp power", "3", "W"],
    ]
    ruled_pdf("heater.pdf", "Duct heater DH2", rows, [230, 70, 50])
    found = cell("heater.pdf", "nominal heater power", "quantity", unit="W")
    assert (values(found), reasons(found)) == ([], ["not_found"])


def test_an_unheaded_column_of_conditions_does_not_hide_the_value_in_another_form():
    rows = [
        ["Rating", "", "Value", "Unit"],
        ["Output torque", "Steady state", "75", "Nm"],
        ["Input speed", "Steady state", "2800", "rpm"],
    ]
    ruled_pdf("gearbox.pdf", "Gearbox GB75", rows, [130, 110, 70, 50])
    assert values(cell("gearbox.pdf", "output torque", "quantity", unit="Nm")) == [75]


def test_the_last_of_three_stacked_labels_has_the_shared_value_in_another_form():
    rows = [
        ["Rating", "Code", "Value", "Unit"],
        ["Body Test Pressure\nSeat Test Pressure\nBonnet Test Pressure", "PB\nPS\nPN", "24", "bar"],
        ["Stem Travel", "H", "40", "mm"],
    ]
    ruled_pdf("gate.pdf", "Gate valve GV40", rows, [190, 70, 70, 50])
    assert values(cell("gate.pdf", "bonnet test pressure", "quantity", unit="bar")) == [24]


def test_a_footnoted_two_stays_two_in_another_form():
    write(
        "hoist.md",
        "# Chain hoist\n\nLifting height: 6¹ m\n\nChain speed: 4² m/min\n\nSafe load: 2³ t\n\n"
        "¹ Standard chain.\n\n² At 50 Hz.\n\n³ With both falls reeved.\n",
    )
    found = cell("hoist.md", "safe load", "quantity", unit="t")
    (fact,) = found["facts"]
    assert "2³" in fact["claim"]
    assert fact["value"] == 2 or fact["confidence"] == "uncertain"


@pytest.mark.parametrize(
    ("text", "name", "unit"),
    [
        ("| Model | rpm | kg |\n|---|---|---|\n| W-2 | 2850 | 12 |", "speed", "rpm"),
        ("| Model | Shaft N·m |\n|---|---|\n| W-2 | 28 |", "rated torque", "N*m"),
        ("Drive: 3450 RPM, enclosed", "speed", "rpm"),
        ("It is calibrated from 0 to 500 psi.", "measuring range", "bar"),
    ],
)
def test_a_figure_in_a_fitting_unit_forbids_not_stated(text, name, unit):
    write("w.md", f"# Winch\n\n{text}\n")

    assert "not_stated" not in reasons(cell("w.md", name, "quantity", unit=unit))
    assert reasons(cell("w.md", "sound level", "quantity", unit="dB")) == ["not_stated"]


def test_a_code_of_the_fields_form_forbids_not_stated():
    write("w.md", "# Winch\n\n- Sealed IP65 case\n- Two hooks\n")

    assert reasons(cell("w.md", "ingress protection")) == ["not_found"]


def test_two_pairs_in_a_row_are_no_columns_of_models():
    rows = [
        ["Model", "FL-200", "Chip type", "SMD3030"],
        ["Power (W)", "200", "Input (V)", "230"],
        ["Flux (lm)", "26000", "Efficacy (lm/W)", "130"],
    ]
    ruled_pdf("lamp.pdf", "Flood light", rows, [110, 80, 120, 80])

    assert values(cell("lamp.pdf", "power", "quantity", unit="W")) == [200]


def test_a_rated_value_wins_over_its_minimum():
    write("b.md", "# Battery\n\nRated capacity: 200 Ah\n\nMinimum capacity: 195 Ah\n")

    assert values(cell("b.md", "capacity", "quantity", unit="A*h")) == [200]


def test_a_range_may_say_up_to():
    write("m.md", "# Module\n\nOperating temperature: -40 °C up to +85 °C\n")

    assert ranges(cell("m.md", "operating temperature", "quantity", unit="degC")) == [(-40, 85)]


@pytest.mark.parametrize("subhead", ["CYCLE LIFE", "CYCLE LIFE (capacity ≥ 80% of nominal)"])
def test_a_figure_in_a_subhead_or_in_the_label_below_it_is_not_its_value(subhead):
    rows = [["Mass", "19 kg"], [subhead, ""], ["80% DoD", "2500 cycles"], ["Colour", "blue"]]
    ruled_pdf("b.pdf", "Battery", rows, [260, 120])

    found = result("table", "b.pdf", "--field", "cycle life:number", "--local-models", "none")

    assert values(found) == []
    assert reasons(found) in (["not_found"], ["unsupported"])
