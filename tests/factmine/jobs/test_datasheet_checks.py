"""A draft checked against datasheets: a bound's direction, conditions, and whose value it is."""

import pytest

from datasheets import markdown, reasons
from documents import write
from support.command import result

pytestmark = pytest.mark.usefixtures("here")


def check(sentence, source):
    return result("check", write("draft.md", sentence + "\n"), source, "--jobs", "1")


def test_a_reversed_bound_is_not_supported():
    rows = [["Property", "Value"], ["Flash point", "> 140 °C"], ["Colour", "Amber"]]
    found = check("The flash point is < 140 °C.", markdown("oil.md", "Quench oil", rows))
    assert (found["facts"], reasons(found)) == ([], ["contradicted"])


def test_a_test_condition_does_not_contradict_a_true_claim():
    rows = [
        ["Symbol", "Parameter", "Value", "Unit"],
        ["EAS", "Surge energy, single pulse at 12 A", "95", "mJ"],
        ["VRM", "Reverse voltage", "200", "V"],
    ]
    found = check("The surge energy is 95 mJ.", markdown("diode.md", "Clamp diode", rows))
    assert ([fact["confidence"] for fact in found["facts"]], reasons(found)) == (["supported"], [])


def test_a_claim_about_one_product_is_judged_by_its_own_sheet():
    for name, flash in (("Velmora", "64 °C"), ("Tarnex", "118 °C")):
        rows = [["Property", "Value"], ["Flash point", flash], ["Form", "Liquid"]]
        markdown(f"sheets/{name.lower()}.md", f"{name} thinner", rows)
    write("draft.md", "Velmora has a flash point of 64 °C.\n\nTarnex has a flash point of 64 °C.\n")
    found = result("check", "draft.md", "sheets", "--jobs", "1")
    assert [fact["claim"] for fact in found["facts"]] == ["Velmora has a flash point of 64 °C."]
    assert reasons(found) == ["contradicted"]
