"""`verify` holds what was saved to the source, and derives its confidence again."""

import json

import pytest

import factmine
from documents import SAMPLES, TESTS, markdown_table, pdf_of, scan_of, write
from factmine_facts.outcomes import Confidence

pytestmark = pytest.mark.usefixtures("here")
PLAIN = factmine.Settings(local_models="none", jobs=1)


def still_current(old, new, job=factmine.requirements, **options):
    saved = job(write("spec.md", old), settings=PLAIN, **options)
    assert [fact.status for fact in factmine.verify(saved, settings=PLAIN).facts] == ["current"]
    write("spec.md", new)
    return [fact.claim for fact in factmine.verify(saved, settings=PLAIN).facts]


def tampered(result, **fields):
    saved = result.model_dump(mode="json")
    saved["facts"][0] |= fields
    return factmine.verify(write("saved.json", json.dumps(saved)), settings=PLAIN)


def test_a_mark_that_carries_meaning_makes_a_fact_stale():
    text = "The gap under the door shall be {} mm."

    assert still_current(text.format(".5"), text.format("5")) == []


def test_verify_does_not_call_a_changed_currency_current():
    text = "The carrier shall pay {}5,000 for each late day."

    assert still_current(text.format("¥"), text.format("₹")) == []


def test_a_value_whose_unit_column_changed_is_not_current():
    old, new = (
        markdown_table(["Property", "Value", "Unit"], ["Power", "15", unit], ["Mass", "4", "kg"])
        for unit in ("kW", "hp")
    )

    assert still_current(old, new, factmine.table, fields=["power:quantity"]) == []


@pytest.mark.parametrize("priorities", [("Could", "Must"), ("2", "1")])
def test_a_requirement_whose_priority_changed_is_not_current(priorities):
    old, new = (
        markdown_table(
            ["ID", "Requirement", "Priority"], ["R-101", "The kiosk shall print a receipt.", p]
        )
        for p in priorities
    )

    assert still_current(old, new) == []


def test_a_value_whose_table_changed_its_scale_is_not_current():
    table = markdown_table(["Item", "Amount"], ["Revenue", "480"], ["Costs", "390"])
    old, new = (f"In {scale} of euros\n\n{table}" for scale in ("thousands", "millions"))

    assert still_current(old, new, factmine.table, fields=["revenue:number"]) == []


def test_verify_holds_a_saved_claim_to_its_source():
    saved = factmine.requirements(write("spec.txt", "The pump shall deliver 40 bar."))

    found = tampered(saved, claim="The pump shall not deliver 90 bar.")

    assert [outcome.status for outcome in found.outcomes] == ["stale"]


@pytest.mark.parametrize("fields", [{"value": 55}, {"unit": "MW"}, {"bound": "≤"}])
def test_verify_holds_a_saved_value_to_its_source(fields):
    saved = factmine.table(
        write("a.md", "Power: 5.5 kW"), fields=["power:quantity"], settings=PLAIN
    )

    assert [outcome.status for outcome in tampered(saved, **fields).outcomes] == ["stale"]


def test_verify_does_not_take_a_saved_confidence_on_trust():
    saved = factmine.table(write("a.md", "Born: 25/03/58"), fields=["born:date"], settings=PLAIN)

    assert [fact.confidence for fact in tampered(saved, confidence="verified").facts] == [
        "uncertain"
    ]


def test_verify_does_not_vouch_for_a_claim_that_no_line_makes():
    write("code/a.py", "x = 1  # TODO: check the range\n")
    saved = factmine.mine("todos", "code", settings=PLAIN)

    assert [fact.confidence for fact in tampered(saved).facts] == ["verified"]
    assert [fact.confidence for fact in tampered(saved, claim="All is done").facts] == ["uncertain"]


@pytest.mark.needs("tesseract")
def test_verify_does_not_call_a_scan_verified():
    sentence = "The pump shall restart after a loss of power."
    saved = factmine.requirements(pdf_of("spec.pdf", sentence))
    scan_of("spec.pdf", f"<p>{sentence}</p>")

    assert [fact.confidence for fact in factmine.verify(saved).facts] == ["supported"]


def test_checked_claims_stand_while_their_passages_do():
    source = "The casing shall not crack below 16 bar, and shall be painted blue. Dogs are welcome."
    draft = write("draft.md", "The casing shall not crack below 1600 kPa. Dogs are welcome.")
    saved = factmine.check(draft, write("a.md", source))

    assert [f.confidence for f in factmine.verify(saved).facts] == ["supported", "verified"]
    write("a.md", source.replace("16", "12"))
    assert [fact.claim for fact in factmine.verify(saved).facts] == ["Dogs are welcome."]


@pytest.mark.parametrize(
    "path", sorted((TESTS / "stored").glob("*-1.json")), ids=lambda path: path.stem
)
def test_results_of_format_version_1_still_verify(path, monkeypatch):
    monkeypatch.chdir(SAMPLES)
    saved = factmine.load_result(path)

    found = factmine.verify(path)

    assert saved.facts
    assert [(f.id, f.value, f.status) for f in found.outcomes] == [
        (f.id, f.value, "current") for f in saved.facts
    ]


def test_doubt_that_the_rules_cannot_repeat_is_kept():
    result = factmine.requirements(write("a.md", "The ramp shall fold flat.\n"))
    doubted = result.facts[0].model_copy(update={"confidence": Confidence.UNCERTAIN, "why": "x"})

    (fact,) = factmine.verify(result.model_copy(update={"facts": (doubted,)})).facts

    assert (fact.status, fact.confidence) == ("current", "uncertain")
