"""`compare` reports what a revision changed, and not how it was set on the page."""

from pathlib import Path

import pymupdf
import pytest

from documents import markdown_table, write
from support.command import result

pytestmark = pytest.mark.usefixtures("here")


PROSE = [
    "The depot lies on the east bank and serves four routes.",
    "Buses enter by the north gate and leave by the south gate.",
    "The wash bay stands beside the fuel island.",
    "A gatehouse is staffed from dawn until the last bus is in.",
    "Spare parts are kept in the store behind the workshop.",
]


class Pdf:
    def __init__(self):
        self.file = pymupdf.open()
        self.turn()

    def turn(self):
        self.page = self.file.new_page(width=612, height=792)

    def put(self, x, y, text, size=10, font="helv"):
        """Draw the text, and return where it ends."""
        self.page.insert_text((x, y), text, fontsize=size, fontname=font)
        return x + pymupdf.get_text_length(text, font, size)

    def lines(self, y, texts, x=72, pitch=22):
        for text in texts:
            self.put(x, y, text)
            y += pitch
        return y

    def row(self, y, walls, cells, font="helv"):
        """Draw a ruled row whose cells are lists of lines, and return its lower edge."""
        end = y + 13 * max(map(len, cells)) + 10
        for left, right, cell in zip(walls, walls[1:], cells, strict=False):
            self.page.draw_rect((left, y, right, end), width=0.5)
            for number, text in enumerate(cell):
                self.put(left + 4, y + 15 + 13 * number, text, font=font)
        return end

    def save(self, name):
        Path(name).parent.mkdir(exist_ok=True)
        self.file.save(name)
        return name


def changes(old, new):
    return result("compare", old, new, "--jobs", "1")["changes"]


def told(old, new):
    return [
        (change["kind"], change["summary"], (change["new"] or change["old"])["claim"])
        for change in changes(old, new)
    ]


def assert_unchanged(old, new, words):
    """Assert that the files agree, and that a statement with these words is compared."""
    assert told(old, new) == []
    against_another = told(old, write("other.md", PROSE[0]))
    assert any(kind == "removed" and words in claim for kind, _, claim in against_another)


def test_every_added_row_is_reported_under_its_own_name():
    header = ["Name/Features", "Motor", "Speeds", "Timer", "Heater"]
    rows = [
        ["FAN20-AX", "EC40-SLIM-N2", "2", "-", "-"],
        ["FAN20-AX-TM", "EC40-SLIM-N3", "3", "Y", "-"],
        ["FAN20-AX-WALL", "EC40-WIDE", "2", "-", "-"],
        ["FAN20-AX-ROOF", "EC40-TALL", "2", "-", "-"],
        ["FAN20-AX-DUCT", "EC40-TUBE", "2", "-", "-"],
        ["FAN20-AX-DUO", "EC40-SLIM-N2", "2", "-", "Y"],
        ["FAN20-AX-DUO-3SP", "EC40-SLIM-N3", "3", "-", "Y"],
        ["FAN20-AX-DUO-TM", "EC40-DEEP", "2", "Y", "Y"],
        ["FAN20-AX-DUO-TM-3SP", "EC40-DEEP-LONG-N3", "3", "Y", "Y"],
        ["FAN20-AX-DUO-WALL", "EC40-WIDE", "2", "-", "Y"],
    ]
    text = (
        "# Fans\n\n## FAN20-AX-DUO\n\nIts heater must have its own fuse.\n\n## Models\n\n"
        + PROSE[4]
    )
    note = "Wall models need a sleeve. You should seal it before the plaster goes on."
    found = changes(
        write("old/a.md", f"{text}\n\n{note}"),
        write("new/a.md", f"{text}\n\n{markdown_table(header, *rows)}\n\n{note}"),
    )
    said = [f"{c['new']['label'] or ''} {c['new']['claim']}".split() for c in found]
    assert [row[0] for row in rows if not any(row[0] in s and row[1] in s for s in said)] == []


def test_sub_bullets_typed_as_o_keep_their_party():
    def scope(name, indent):
        pdf = Pdf()
        y = pdf.lines(90, [*PROSE, "In the first year, the contractor shall:"])
        for lead_in, items in (
            (
                "Refit the wash bay. The council shall provide:",
                ["Drawings of the drains", "A permit to close the north gate"],
            ),
            (
                "Renew the fuel island. The operator shall supply:",
                ["Records of the tank tests", "Keys to the pump cabinet"],
            ),
        ):
            pdf.put(72, y, "-")
            pdf.put(90, y, lead_in)
            for item in items:
                y += 18
                pdf.put(114, y, "o", font="cour")
                pdf.put(114 + indent, y, item)
            y += 20
        return pdf.save(name)

    assert_unchanged(scope("old/a.pdf", 22), scope("new/a.pdf", 12), "Keys to the pump cabinet")


def test_a_running_header_close_above_the_text_is_no_change():
    def terms(name, top):
        pdf = Pdf()
        for number, subject in enumerate(["berth", "crane", "slipway", "boatyard"], start=1):
            if number > 1:
                pdf.turn()
            for y, text in zip(
                (47, 60, 73), ("Harbour Terms", "9 March 2031", f"Page {number} of 4"), strict=True
            ):
                pdf.put(540 - pymupdf.get_text_length(text, "helv", 10), y, text)
            pdf.lines(
                top,
                [
                    f"The owner shall book the {subject} two days ahead.",
                    f"The marina shall keep the {subject} lit at night.",
                    f"Fees for the {subject} are due on arrival.",
                    f"No waste may be left at the {subject}.",
                    f"The harbour master may close the {subject} in a gale.",
                ],
            )
        return pdf.save(name)

    assert_unchanged(terms("old/a.pdf", 86), terms("new/a.pdf", 110), "book the crane")


def test_an_invisible_space_after_heading_numbers_is_no_change():
    """Some word processors export the tab after a number as U+200B."""

    def terms(name, has_space):
        pdf, y = Pdf(), 90
        for number, title in enumerate(
            ("Site", "Use of the Gates", "Cleaning", "Opening Hours"), 1
        ):
            end = pdf.put(108, y, f"5.{number}", font="hebo")
            if has_space:
                pdf.put(end, y, " ", font="hebo")
                stream = pdf.page.get_contents()[-1]
                marked = b"/Span<</ActualText<FEFF200B>>>BDC\n%s\nEMC" % pdf.file.xref_stream(
                    stream
                )
                pdf.file.update_stream(stream, marked)
            pdf.put(144, y, title, font="hebo")
            rule = f"The operator shall keep to rule {number} on every working day of the year."
            y = pdf.lines(y + 25, [PROSE[number - 1], rule], x=144, pitch=13) + 12
        return pdf.save(name)

    assert_unchanged(terms("old/a.pdf", True), terms("new/a.pdf", False), "keep to rule 2")


def test_a_raised_ordinal_in_a_table_is_no_change():
    def schedule(name, padding):
        """The middle column's text begins lower than its neighbours', by `padding`."""
        pdf, walls = Pdf(), (72, 220, 360, 540)
        y = pdf.row(pdf.lines(90, PROSE), walls, [["Report"], ["Timing"], ["Sent to"]], "hebo")
        for report, day, reader in (("Fuel log", 12, "Manager"), ("Fault list", 20, "Engineer")):
            end = pdf.row(y, walls, [[report], ["", "", ""], [reader]])
            base = y + 15 + padding
            pdf.put(pdf.put(224, base, f"Monthly, by the {day}"), base - 5, "th", 6.5)
            pdf.put(224, base + 12, "day of the next month")
            y = end
        return pdf.save(name)

    assert_unchanged(schedule("old/a.pdf", 0), schedule("new/a.pdf", 6.1), "Fuel log")


def test_footnotes_in_other_spacing_are_no_change():
    notes = [
        "The route map of the eastern district is printed each spring and posted at every stop.",
        "Local newspapers reported the opening of the depot to the first buses of the fleet.",
        "A survey of the wash bay drains was made for the council by its own engineers in May.",
        "The transport committee has asked twice for the gatehouse to be staffed by night.",
    ]

    def report(name, pitch, rise):
        pdf = Pdf()
        for number, text in enumerate(PROSE[:4], start=1):
            pdf.put(pdf.put(72, 70 + 22 * number, text), 66.5 + 22 * number, str(number), 6.5)
        pdf.lines(
            180,
            [
                f"Bay {bay} holds two buses, and has its own lamp, drain and air line."
                for bay in "ABCDEFGH"
            ],
        )
        pdf.page.draw_line((72, 655), (216, 655), width=0.5)
        for number, note in enumerate(notes, start=1):
            y = 660 + pitch * number
            pdf.put(pdf.put(72, y - rise, str(number), 6), y, " " + note, 9)
        return pdf.save(name)

    assert_unchanged(report("old/a.pdf", 16, 3.5), report("new/a.pdf", 11, 4.5), "Local newspapers")


def test_a_row_parted_by_a_page_break_is_no_change():
    header = [["Item"], ["Timing"], ["Form"]]
    rows = [
        [["Drain survey", "(Item 1)"], ["Before work starts"], ["Drawing"]],
        [["Tank test report", "(Item 2)"], ["Within ten days"], ["Document"]],
        [
            ["Wash bay manual", "Second edition", "(Item 3)"],
            ["At handover,", "with updates", "each spring"],
            ["Document"],
        ],
        [["Spares list", "(Item 4)"], ["At handover"], ["Spreadsheet"]],
    ]

    def schedule(name, kept):
        pdf, walls = Pdf(), (72, 240, 400, 540)
        pdf.lines(90, PROSE)
        y = pdf.row(590, walls, header, "hebo")
        for row in (*rows[:2], *([[cell[:kept] for cell in rows[2]]] if kept else [])):
            y = pdf.row(y, walls, row)
        pdf.turn()
        y = pdf.row(72, walls, header, "hebo")
        for row in ([cell[kept:] for cell in rows[2]], rows[3]):
            y = pdf.row(y, walls, row)
        return pdf.save(name)

    assert_unchanged(schedule("old/a.pdf", 0), schedule("new/a.pdf", 2), "Wash bay manual")


def test_a_title_in_a_figure_moves_no_text():
    def manual(name, has_figure):
        pdf = Pdf()
        pdf.put(72, 80, "1. Setting", 18, "hebo")
        pdf.lines(110, PROSE)
        pdf.turn()
        pdf.put(72, 80, "2. Hardware", 18, "hebo")
        pdf.put(72, 115, "2.1. Side socket", 14, "hebo")
        pdf.lines(140, ["The side socket takes a ten-pin plug.", "Its pins carry power and data."])
        if has_figure:
            pdf.page.draw_rect((150, 190, 460, 330))
            pdf.put(210, 230, "Side socket", 30, "hebo")
        pdf.put(72, 370, "2.2. Lamps", 14, "hebo")
        pdf.lines(
            395,
            [
                "The green lamp shows that the unit has power.",
                "The amber lamp blinks while the battery charges.",
                "Both lamps stay dark in the sleep mode.",
            ],
        )
        return pdf.save(name)

    found = told(manual("old/a.pdf", True), manual("new/a.pdf", False))
    assert [(kind, claim) for kind, _, claim in found] == [("removed", "Side socket")]


def test_unchanged_notes_under_a_reworded_clause_are_not_added():
    def standard(name, second):
        parts = ["# Fuel standard"]
        for number, (clause, proof, reason) in enumerate(
            [
                (
                    "A log of deliveries must exist.",
                    "A signed book is kept.",
                    "Losses show sooner.",
                ),
                (second, "A test record is filed.", "A leak would reach the river in days."),
            ],
            start=1,
        ):
            parts += [f"2.{number} {clause}", "Verification:", f"- 2.{number}.1 {proof}"]
            parts += ["Rationale:", reason]
        return write(name, "\n\n".join(parts))

    old = standard("old/a.md", "A yearly test of each tank must exist.")
    new = standard("new/a.md", "A yearly test of each tank exists.")
    assert [(kind, claim) for kind, _, claim in told(old, new)] == [
        ("modified", "A yearly test of each tank exists.")
    ]


def test_a_new_part_number_is_shown_as_the_change():
    def sheet(name, *rows):
        header = ["Product", "Description", "Article Number"]
        return write(name, f"# Ordering\n\n{PROSE[4]}\n\n{markdown_table(header, *rows)}")

    old = sheet(
        "old/a.md",
        ["Tide gauge", "Radar level and air pressure module", "2-480115-01"],
        ["Starter kit", "Gauge, bracket and cables.", "5.200.014"],
    )
    new = sheet(
        "new/a.md",
        ["Tide gauge", "Radar level and air pressure module", "2-480115-20"],
        ["Bracket", "Steel arm for a quay wall", "5.200.031"],
        ["Cable set", "Leads to join the gauge to a logger", "5.200.077"],
    )
    [(kind, summary, _)] = [change for change in told(old, new) if "Radar" in change[2]]
    assert kind == "modified"
    assert "20" in summary.partition("→")[2]
