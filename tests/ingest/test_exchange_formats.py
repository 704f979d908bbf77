"""Archives, mail and exchange files, as their own standards define them."""

import struct
import zipfile
import zlib
from pathlib import Path

import pytest
from lxml import etree
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from documents import read, write
from packing import outlook_mail
from support.command import claims_from, printed, result

pytestmark = pytest.mark.usefixtures("here")

CHART = "http://schemas.openxmlformats.org/drawingml/2006/chart"


class LocalName(zipfile.ZipInfo):
    """A name in the code page of the machine that packed it, with no UTF-8 flag."""

    def _encodeFilenameFlags(self):  # noqa: N802
        return self.raw, self.flag_bits


def pack(path, members, code_page, unicode_field=False):
    with zipfile.ZipFile(path, "w") as archive:
        for number, (name, text) in enumerate(members.items()):
            entry = LocalName(str(number))
            entry.raw, entry.create_system = name.encode(code_page), 0
            if unicode_field:  # APPNOTE 4.6.9
                field = b"\1" + struct.pack("<I", zlib.crc32(entry.raw)) + name.encode()
                entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
            archive.writestr(entry, text)


def letter(path, kind, body):
    head = f"From: a@x.example\nSubject: Scope\nMIME-Version: 1.0\nContent-Type: {kind}\n\n"
    Path(path).write_bytes((head + body).replace("\n", "\r\n").encode())


def reqif(path, rows):
    """Each row is an id, XHTML, and the value of ReqIF.ForeignDeleted."""
    stamp = 'LAST-CHANGE="2024-03-01T10:00:00Z"'
    names = {"STRING": "ForeignID", "XHTML": "Text", "BOOLEAN": "ForeignDeleted"}

    def value(kind, given):
        tag = f"ATTRIBUTE-DEFINITION-{kind}-REF"
        of = f"<DEFINITION><{tag}>{kind}</{tag}></DEFINITION>"
        if kind == "XHTML":
            text = f'<THE-VALUE><div xmlns="http://www.w3.org/1999/xhtml">{given}</div></THE-VALUE>'
            return f"<ATTRIBUTE-VALUE-XHTML>{of}{text}</ATTRIBUTE-VALUE-XHTML>"
        return f'<ATTRIBUTE-VALUE-{kind} THE-VALUE="{given}">{of}</ATTRIBUTE-VALUE-{kind}>'

    declared = "".join(
        f'<ATTRIBUTE-DEFINITION-{kind} IDENTIFIER="{kind}" {stamp} LONG-NAME="ReqIF.{name}"/>'
        for kind, name in names.items()
    )
    objects = "".join(
        f'<SPEC-OBJECT IDENTIFIER="o{n}" {stamp}><VALUES>{"".join(map(value, names, row))}</VALUES>'
        "<TYPE><SPEC-OBJECT-TYPE-REF>t</SPEC-OBJECT-TYPE-REF></TYPE></SPEC-OBJECT>\n"
        for n, row in enumerate(rows)
    )
    nodes = "".join(
        f'<SPEC-HIERARCHY IDENTIFIER="h{n}" {stamp}><OBJECT><SPEC-OBJECT-REF>o{n}</SPEC-OBJECT-REF>'
        "</OBJECT></SPEC-HIERARCHY>"
        for n in range(len(rows))
    )
    Path(path).write_text(
        '<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"><CORE-CONTENT>'
        f'<REQ-IF-CONTENT><SPEC-TYPES><SPEC-OBJECT-TYPE IDENTIFIER="t" {stamp}><SPEC-ATTRIBUTES>'
        f"{declared}</SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE></SPEC-TYPES><SPEC-OBJECTS>\n{objects}"
        f'</SPEC-OBJECTS><SPECIFICATIONS><SPECIFICATION IDENTIFIER="s" {stamp} LONG-NAME="Module">'
        f"<CHILDREN>{nodes}</CHILDREN></SPECIFICATION></SPECIFICATIONS></REQ-IF-CONTENT>"
        "</CORE-CONTENT></REQ-IF>",
        "utf-8",
    )


def deck(path, kind, name, points, axis_title, unit):
    slides = Presentation()
    data = CategoryChartData()
    data.categories = list(points)
    data.add_series(name, list(points.values()))
    shapes = slides.slides.add_slide(slides.slide_layouts[6]).shapes
    axis = shapes.add_chart(kind, 0, 0, 6_000_000, 4_000_000, data).chart.value_axis
    axis.axis_title.text_frame.text = axis_title
    axis._element.append(etree.fromstring(f'<dispUnits xmlns="{CHART}">{unit}</dispUnits>'))
    slides.save(path)


def verified(path):
    facts = result("requirements", path, "--jobs", 1)["facts"]
    return " ".join(fact["claim"] for fact in facts if fact["confidence"] == "verified")


def test_a_member_whose_name_is_in_an_east_asian_code_page_is_read():
    # The second byte of the last character of each of these stems is that of a backslash.
    members = {
        "readme.txt": "The frame shall be galvanised.",
        "要求一覧表.txt": "The valve shall close within 4 s.",
        "機能.txt": "The fan shall stop within 9 s.",
    }
    pack("offer.zip", members, "cp932")
    assert sorted(claims_from("requirements", "offer.zip", "--jobs", 1)) == sorted(members.values())


def test_a_member_is_cited_by_the_unicode_name_that_the_archive_gives():
    pack("lot.zip", {"Требования.txt": "The gate shall open inwards."}, "cp866", unicode_field=True)
    (fact,) = result("requirements", "lot.zip", "--jobs", 1)["facts"]
    assert "Требования.txt" in fact["evidence_path"]


@pytest.mark.needs("soffice")
def test_struck_words_in_a_rich_text_mail_are_not_verified():
    rich = (
        rb"{\rtf1\ansi\deff0{\fonttbl{\f0 Calibri;}}\pard The pump shall deliver {\strike 40}50"
        rb" L/s.\par\par {\strike The tank shall be painted red.}\par}"
    )
    plain = "The pump shall deliver 4050 L/s.\r\n\r\nThe tank shall be painted red.\r\n"
    write("scope.msg", outlook_mail(plain, {}, rich))
    sure = verified("scope.msg")
    assert sure == "The pump shall deliver 50 L/s."


def test_the_earlier_message_under_a_plain_reply_is_not_verified():
    body = (
        "The pump shall deliver 50 L/s.\n\n-----Original Message-----\nFrom: b@x.example\n"
        "Sent: Monday, 4 March 2024 09:12\nTo: a@x.example\nSubject: Scope\n\n"
        "The pump shall deliver 40 L/s.\n"
    )
    letter("reply.eml", "text/plain; charset=utf-8", body)
    sure = verified("reply.eml")
    assert "50 L/s" in sure
    assert "40 L/s" not in sure


def test_a_stuffed_line_of_flowed_mail_keeps_its_greater_than_sign():
    # RFC 3676, 4.4: a space before ">" says that the line is no quotation.
    body = "The flow at the outlet shall be\n > 12 L/s at full speed.\n"
    letter("flow.eml", "text/plain; charset=utf-8; format=flowed", body)
    assert any(
        "> 12 L/s" in claim for claim in claims_from("requirements", "flow.eml", "--jobs", 1)
    )


def test_a_reqif_object_that_is_marked_as_deleted_is_no_live_requirement():
    rows = [
        ("SYS-1", "The pump shall start on demand.", "false"),
        ("SYS-2", "The pump shall have a bypass.", "true"),
        ("SYS-3", "The pump shall stop when dry.", "false"),
    ]
    reqif("module.reqif", rows)
    sure = verified("module.reqif")
    assert "on demand" in sure
    assert "bypass" not in sure


def test_the_symbol_font_in_reqif_does_not_change_a_unit():
    text = 'The gap shall be under 5 <span style="font-family:Symbol">m</span>m.'
    reqif("module.reqif", [("SYS-1", text, "false"), ("SYS-2", "The lid shall lock.", "false")])
    assert verified("module.reqif") == "The gap shall be under 5 μm. The lid shall lock."


def test_a_charts_values_are_not_given_the_unit_of_a_scaled_axis():
    # ECMA-376 part 1, 21.2.2.45: this axis shows 45 and 62.
    points, unit = {"North": 45000, "South": 62000}, '<builtInUnit val="thousands"/>'
    deck("plants.pptx", XL_CHART_TYPE.COLUMN_CLUSTERED, "Rated output", points, "MW", unit)
    text = printed("convert", "plants.pptx", "--jobs", 1)
    assert "North" in text
    assert not ("(MW)" in text and "| 45000 |" in text)


def test_a_tall_cell_in_reqif_counts_in_each_of_its_rows():
    rows = '<tr><td rowspan="2">Gap</td><td>cold</td></tr><tr><td>hot</td></tr>'
    reqif("module.reqif", [("SYS-1", f"The lid shall fit:<table>{rows}</table>", "false")])
    assert "Gap | cold\nGap | hot" in read("module.reqif").text
