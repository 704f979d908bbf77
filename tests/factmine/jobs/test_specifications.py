"""Requirements in the layouts that real specifications and tenders use."""

from pathlib import Path

import pymupdf
import pytest

from documents import fact_with, word_file, write
from support.command import attempt, claims_from, result

pytestmark = pytest.mark.usefixtures("here")


def facts(path):
    return result("requirements", path)["facts"]


def test_compare_sees_changes_in_rows_that_also_name_another_id():
    sheet = (
        "ID,Parent,Requirement\n"
        "HST-01,SYS-10,The hoist shall lift {load} kg.\n"
        "HST-02,SYS-10,The hoist shall stop when the gate is open.\n"
        "HST-03,SYS-11,The pendant shall have an emergency stop.\n"
    )
    Path("old.csv").write_text(sheet.format(load=500))
    Path("new.csv").write_text(sheet.format(load=800))
    changes = result("compare", "old.csv", "new.csv")["changes"]
    assert any("800 kg" in (change.get("new") or {}).get("claim", "") for change in changes)
    assert attempt("compare", "old.csv", "new.csv", "--fail-on-change").returncode == 4


def test_a_precondition_column_stays_with_its_requirement():
    rows = [
        ["ID", "Precondition", "Requirement"],
        ["GT-01", "", "The gate shall log each passage."],
        ["GT-02", "If the ticket has expired", "The gate shall stay closed."],
        ["GT-03", "When the fire alarm sounds", "The gate shall open."],
    ]
    found = facts(word_file("gate.docx", "# 3 Gate", rows))
    assert "ticket has expired" in fact_with(found, "shall stay closed")["claim"]
    assert "fire alarm" in fact_with(found, "shall open")["claim"]


def test_a_list_with_numbered_sub_items_is_not_cut_at_each_line_end():
    lines = [
        ("a.", 0, "When the winch is driven by hand, the force that the operator applies"),
        ("", 0, "to the crank at its rated radius shall be:"),
        ("1.", 1, "measured at the coldest service temperature,"),
        ("2.", 1, "measured again after the endurance run,"),
        ("3.", 1, "corrected for the weight of the rope,"),
        ("4.", 1, "compared with the design value,"),
        ("5.", 1, "marked on the rating plate,"),
        ("6.", 1, "recorded in the test report, and"),
        ("7.", 1, "accepted by the purchaser."),
        ("b.", 0, "Where the drum is wider than the sheave, the lead of the rope onto the"),
        ("", 0, "drum shall be guided so that the fleet angle does not exceed the"),
        ("", 0, "limit of 2 degrees in any position."),
        ("c.", 0, "The brake shall hold the rated load without power from any source for"),
        ("", 0, "each of the following periods:"),
        ("1.", 1, "ten minutes in the works test,"),
        ("2.", 1, "twenty minutes after a wet start,"),
        ("3.", 1, "half an hour after an emergency stop,"),
        ("4.", 1, "one hour in the site test, and"),
        ("5.", 1, "one night in the yearly inspection."),
    ]
    pdf = pymupdf.open()
    page, y = pdf.new_page(), 100
    for marker, level, text in lines:
        y += 19 if marker else 13
        page.insert_text((140 + 28 * level, y), marker, fontsize=10)
        page.insert_text((168 + 28 * level, y), text, fontsize=10)
    pdf.save("winch.pdf")
    claim = fact_with(facts("winch.pdf"), "shall be guided")["claim"]
    assert "Where the drum is wider" in claim
    assert "2 degrees" in claim


def test_a_requirement_marked_as_deleted_is_not_listed_as_binding():
    rows = [
        ["ID", "Requirement"],
        ["VN-01", "The fan shall start within 5 s."],
        [
            "VN-02",
            "DELETED: When the smoke detector in the duct gives an alarm, the fan shall run in"
            " reverse until the operator resets it at the local control panel.",
        ],
        ["VN-03", "The fan shall report its speed."],
    ]
    found = facts(word_file("fan.docx", rows))
    assert [fact["label"] for fact in found] == ["VN-01", "VN-03"]


def test_an_id_in_a_heading_labels_the_requirements_under_it():
    name = word_file(
        "archive.docx",
        "# ARC.2.1.A1 Retention of records",
        "The archive shall keep each record for ten years.",
        "The archive shall destroy a record when its term ends.",
        "# ARC.2.1.A2 Export of records",
        "The archive shall export records as PDF files.",
    )
    found = facts(name)
    assert fact_with(found, "ten years").get("label") == "ARC.2.1.A1"
    assert fact_with(found, "term ends").get("label") == "ARC.2.1.A1"
    assert fact_with(found, "as PDF files").get("label") == "ARC.2.1.A2"


def test_the_requirement_id_is_preferred_to_the_export_s_object_number():
    Path("export.csv").write_text(
        "ID,ReqID,Text\n"
        "412,sNAV1000,The receiver shall track eight satellites.\n"
        "415,sNAV1001,The receiver shall report its position each second.\n"
        "419,sNAV1001.1,The receiver shall flag a stale position.\n"
    )
    assert [f.get("label") for f in facts("export.csv")] == ["sNAV1000", "sNAV1001", "sNAV1001.1"]


def test_a_reference_to_a_parent_requirement_is_not_a_requirement():
    name = word_file(
        "mirror.docx",
        "# 2.1 Mirror cover",
        "ID: TEL-REQ-0010",
        "Specification: The cover shall close within 40 s.",
        "Derived from requirements:",
        "OBS-REQ-0207: Protection of the optics from rain",
        "OBS-REQ-0311: Time to reach a safe state",
    )
    assert [fact.get("label") for fact in facts(name)] == ["TEL-REQ-0010"]


def test_commands_in_a_construction_specification_are_requirements():
    name = word_file(
        "tiling.docx",
        "SECTION 09 30 00 - TILING",
        "PART 3 - EXECUTION",
        "3.1 PREPARATION",
        "A. Substrates shall be dry and sound.",
        "B. Grind ridges flush with the slab before setting tile.",
        "C. Sweep and vacuum each floor on the day of laying.",
        "D. Cure the screed for seven days under plastic sheet.",
        "E. Seal penetrations with the membrane maker's collars.",
    )
    text = " ".join(claims_from("requirements", name))
    assert [verb for verb in ("Grind", "Sweep", "Cure", "Seal") if verb not in text] == []


def test_every_statement_under_a_requirement_tag_is_listed():
    name = word_file(
        "packer.docx",
        "The key words MUST, SHALL, SHOULD and MAY in this document are to be interpreted as"
        " described in RFC 2119.",
        "# 4 Limits",
        "[SWS_Pack_00001] The packer SHALL pad each frame to eight bytes.",
        "[SWS_Pack_00002] The packer only supports frames of a fixed length.",
        "[SWS_Pack_00003] The packer SHALL discard a frame with a wrong checksum.",
        "[SWS_Pack_00004] The packer does not support nested frames.",
    )
    assert {fact.get("label") for fact in facts(name)} >= {"SWS_Pack_00002", "SWS_Pack_00004"}


def test_a_spanish_tender_s_future_tense_states_obligations():
    Path("pliego.txt").write_text(
        "PLIEGO DE PRESCRIPCIONES TÉCNICAS\n\n"
        "El adjudicatario deberá disponer de un almacén en la provincia.\n\n"
        "El adjudicatario entregará los pupitres en un plazo máximo de 20 días.\n\n"
        "El contratista estará obligado a retirar los embalajes del centro.\n\n"
        "En ningún caso se admitirán tableros con cantos sin proteger.\n",
        encoding="utf-8",
    )
    text = " ".join(claims_from("requirements", "pliego.txt"))
    assert [w for w in ("20 días", "los embalajes", "sin proteger") if w not in text] == []


def test_a_german_prohibition_with_an_aside_is_not_optional():
    Path("richtlinie.txt").write_text(
        "Die Besucher müssen sich am Empfang anmelden und werden von dort abgeholt.\n\n"
        "Besucher dürfen eigene Geräte, etwa Kameras, in der Halle nicht benutzen.\n",
        encoding="utf-8",
    )
    assert fact_with(facts("richtlinie.txt"), "Kameras")["modality"] == "prohibited"


def test_a_column_of_reasons_or_references_gives_no_requirements():
    Path("matrix.csv").write_text(
        "ID,Requirement,Requirement Rationale\n"
        "LK-01,The lock shall log each opening.,Auditors must be able to trace an entry.\n"
        "LK-02,The lock shall work for a day on its battery.,Outages should not trap anyone.\n"
    )
    verified = [f.get("label") for f in facts("matrix.csv") if f["confidence"] == "verified"]
    assert verified == ["LK-01", "LK-02"]


def test_all_the_steps_of_a_required_procedure_are_kept():
    name = word_file(
        "flush.docx",
        "# 7.1 Flushing",
        "a. The line shall be flushed as follows.",
        "1. Uncouple the line at both flanges.",
        "2. Connect the flushing rig to the lower flange.",
        "3. Circulate warm water for 30 minutes.",
        "4. The water is drained through a 10 µm sieve.",
    )
    text = " ".join(claims_from("requirements", name))
    assert [w for w in ("both flanges", "30 minutes", "10 µm") if w not in text] == []


def test_conditions_that_hold_together_are_not_told_one_by_one():
    Path("valve.md").write_text(
        "# 4 Valves\n\nThe relief valve shall be duplicated unless it is:\n\n"
        "1. accepted by the insurer,\n2. tested every month, and\n3. fitted with a bursting disc.\n"
    )
    (fact,) = facts("valve.md")
    assert all(words in fact["claim"] for words in ("insurer", "every month", "bursting disc"))


def test_trade_imperatives_under_execution_are_listed_in_another_form():
    Path("fence.txt").write_text(
        "SECTION 32 31 13\nCHAIN LINK FENCES\n\nPART 3 EXECUTION\n\n3.2 POSTS\n\n"
        "Posts shall stand plumb.\n\n"
        "Excavate post holes to a depth of 900 mm. Backfill around each post with concrete.\n\n"
        "3.3 FABRIC\n\nStretch the fabric taut between terminal posts. "
        "Do not splice fabric within 3 m of a gate.\n"
    )
    text = " ".join(claims_from("requirements", "fence.txt"))
    assert [w for w in ("900 mm", "Backfill", "taut", "Do not splice") if w not in text] == []


def test_no_step_of_a_mandatory_method_is_dropped_in_another_form():
    found = facts(
        write(
            "soil.md",
            "## 9.3 Moisture\n\n"
            "The moisture of the fill shall be found by the following method.\n\n"
            "1. Scoop 500 g of fill from the middle of the layer.\n"
            "2. Record the mass of the sample.\n"
            "3. Bake the sample at 105 °C overnight.\n"
            "4. The loss of mass is divided by the dry mass.\n",
        )
    )
    for words in "500 g", "105 °C", "dry mass":
        fact_with(found, words)


def test_rows_that_cite_another_standard_by_numbers_like_their_own_are_requirements():
    duties = {f"{a}.1.{b}": f"Verify that pump {a}{b} stops." for a in (2, 5) for b in (1, 2, 3)}
    rows = [f"| {label} | {text} | 5.1.{label[-1]} |" for label, text in duties.items()]
    head = "\n\n| # | Description | NIST |\n|---|---|---|\n"
    text = "# Pumps" + head + "\n".join(rows[:3]) + "\n\n# Fans" + head + "\n".join(rows[3:])

    facts = result("requirements", write("a.md", text))["facts"]

    assert {fact["label"]: fact["claim"] for fact in facts} == duties


def test_a_numbered_definition_is_no_requirement():
    clauses = [f"2.{n}. The pump shall stop within {n} s." for n in range(2, 9)]
    text = "\n\n".join(['2.1. "Pump" means the unit with its motor.', *clauses])

    facts = result("requirements", write("a.md", text))["facts"]

    assert [fact["label"] for fact in facts] == [f"2.{n}" for n in range(2, 9)]
