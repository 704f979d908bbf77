"""HTML, XML, LaTeX, ReqIF and PDF are read as they are shown."""

import re

import pymupdf
import pytest

from documents import write
from support.command import claims_from, printed, result

pytestmark = pytest.mark.usefixtures("here")


def reqif(kinds, objects):
    """`kinds` gives each type's attribute names, and `objects` each one's type and values."""
    types = "".join(
        f'<SPEC-OBJECT-TYPE IDENTIFIER="{kind}" LONG-NAME="{kind}"><SPEC-ATTRIBUTES>'
        + "".join(
            f'<ATTRIBUTE-DEFINITION-STRING IDENTIFIER="{kind}{n}" LONG-NAME="{name}"/>'
            for n, name in enumerate(names)
        )
        + "</SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE>\n"
        for kind, names in kinds.items()
    )
    items = "".join(
        f'<SPEC-OBJECT IDENTIFIER="o{index}"><TYPE><SPEC-OBJECT-TYPE-REF>{kind}'
        "</SPEC-OBJECT-TYPE-REF></TYPE><VALUES>"
        + "".join(
            f'<ATTRIBUTE-VALUE-STRING THE-VALUE="{value}"><DEFINITION>'
            f"<ATTRIBUTE-DEFINITION-STRING-REF>{kind}{n}</ATTRIBUTE-DEFINITION-STRING-REF>"
            "</DEFINITION></ATTRIBUTE-VALUE-STRING>"
            for n, value in enumerate(values)
        )
        + "</VALUES></SPEC-OBJECT>\n"
        for index, (kind, *values) in enumerate(objects)
    )
    nodes = "".join(
        f'<SPEC-HIERARCHY IDENTIFIER="h{index}"><OBJECT><SPEC-OBJECT-REF>o{index}'
        "</SPEC-OBJECT-REF></OBJECT></SPEC-HIERARCHY>\n"
        for index in range(len(objects))
    )
    return write(
        "winch.reqif",
        '<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"><CORE-CONTENT>'
        f"<REQ-IF-CONTENT><SPEC-TYPES>{types}</SPEC-TYPES><SPEC-OBJECTS>{items}</SPEC-OBJECTS>"
        '<SPECIFICATIONS><SPECIFICATION IDENTIFIER="s" LONG-NAME="Winch">'
        f"<CHILDREN>{nodes}</CHILDREN></SPECIFICATION></SPECIFICATIONS>"
        "</REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>",
    )


def test_each_type_of_reqif_object_gives_its_requirements():
    source = reqif(
        {"Function": ("ID", "FUNCTION-TEXT"), "Limit": ("ID", "LIMIT-TEXT")},
        [
            ("Function", "W001", "The winch shall lift the hatch."),
            ("Function", "W002", "The winch shall stop when the rope is slack."),
            ("Function", "W003", "The winch shall sound a horn before it starts."),
            ("Limit", "W004", "The lift shall take less than 30 s."),
        ],
    )
    found = {fact["label"]: fact["claim"] for fact in result("requirements", source)["facts"]}
    assert found.get("W004") == "The lift shall take less than 30 s."


def test_a_reqif_object_marked_as_deleted_is_not_a_requirement():
    source = reqif(
        {"Need": ("ReqIF.ForeignID", "ReqIF.Text", "ReqIF.ForeignDeleted")},
        [
            ("Need", "W-1", "The winch shall lift 600 kg.", "true"),
            ("Need", "W-2", "The winch shall lift 900 kg.", "false"),
            ("Need", "W-3", "The rope shall be 40 m long.", "false"),
        ],
    )
    assert [fact["label"] for fact in result("requirements", source)["facts"]] == ["W-2", "W-3"]


def test_table_rows_inside_another_element_are_read():
    source = write(
        "winch.html",
        '<html><body><h1>Winch</h1><table><form action="save">\n'
        "<tr><th>ID</th><th>Requirement</th></tr>\n"
        "<tr><td>W-1</td><td>The winch shall lift 900 kg.</td></tr>\n"
        "<tr><td>W-2</td><td>The rope shall be 40 m long.</td></tr>\n"
        "</form></table><p>The hook shall be red.</p></body></html>",
    )
    assert "The winch shall lift 900 kg." in claims_from("requirements", source)


def test_text_struck_by_a_style_sheet_is_not_a_requirement():
    source = write(
        "winch.html",
        "<html><head><style>.c1{color:#000}.c3{text-decoration:line-through}</style></head><body>\n"
        '<p><span class="c1 c3">The winch shall lift 600 kg.</span></p>\n'
        '<p><span class="c1">The winch shall lift 900 kg.</span></p></body></html>',
    )
    assert claims_from("requirements", source) == ["The winch shall lift 900 kg."]


def test_mathml_does_not_run_its_numbers_together():
    source = write(
        "seal.html",
        "<p>The seal shall last <math><msup><mn>10</mn><mn>6</mn></msup></math> cycles.</p>",
    )
    (claim,) = claims_from("requirements", source)
    assert re.search(r"10(⁶|\^\W?6)", claim), claim


def test_a_footnote_in_xml_stays_out_of_its_sentence():
    source = write(
        "seal.xml",
        "<article><title>Seals</title>\n<para>The seal shall hold 16<footnote><para>Tested with "
        "water.</para></footnote> bar for an hour.</para></article>",
    )
    (claim,) = claims_from("requirements", source)
    assert re.fullmatch(r"The seal shall hold 16\W*(1\W+)? ?bar for an hour\.", claim), claim


def test_the_branch_of_a_latex_condition_that_is_off_is_not_verified():
    source = write(
        "winch.tex",
        "\\documentclass{article}\n\\newif\\iflight\n\\lightfalse\n\\begin{document}\n"
        "The rope shall be 40 m long.\n\n\\iflight\n\nThe winch shall lift 600 kg.\n\n"
        "\\else\n\nThe winch shall lift 900 kg.\n\n\\fi\n\\end{document}",
    )
    facts = result("requirements", source)["facts"]
    verified = " ".join(fact["claim"] for fact in facts if fact["confidence"] == "verified")
    assert "40 m" in verified
    assert "600 kg" not in verified


def test_a_value_painted_over_and_typed_again_is_read_as_it_shows():
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((72, 100), "The winch shall lift 600 kg.")
    (box,) = page.search_for("600")
    page.draw_rect(box, color=None, fill=(1, 1, 1))
    page.insert_text((box.x0, 100), "900")
    pdf.save("winch.pdf")
    text = printed("convert", "winch.pdf")
    assert "lift 900 kg" in text
    assert "600" not in text
