"""A decision belongs to one reviewer, one field or question, and the wording that they saw."""

import pytest
from playwright.sync_api import expect

import factmine
from documents import claims, write
from workbooks import rows_of

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.needs("chromium")]
PUMP = "PMP-04 The pump shall start within 45 s. It should be quiet."
SPEC = f"PMP-03 The fan shall stop.\n\n{PUMP}\n\nPMP-05 The lid shall lock."
SPEC += "\n\n# Finish\n\nPaint is grey."
NO_MODELS = factmine.Settings(local_models="none")


@pytest.fixture
def found():
    (result := factmine.requirements(write("a.md", SPEC))).save("report.html")
    return result


@pytest.fixture
def pair(open_tab):
    return lambda: [open_tab("report.html", name).sign(name) for name in ("Ada", "Ben")]


def exported(result, tab, sheet=0):
    factmine.carry_over(result, tab.save("d.json")).save("out.xlsx")
    return rows_of("out.xlsx", sheet)


def test_a_correction_keeps_the_modality_that_the_form_showed(found, open_tab):
    tab = open_tab()

    tab.correct("pump", ["It should", "quiet."])

    assert exported(found, tab)[1]["Kind"].startswith("mandatory")


@pytest.mark.parametrize("job", ["table", "ask"])
def test_decisions_on_two_fields_of_one_file_both_stand(job, open_tab):
    write("a.md", "Colour: grey\n\nPrice: 40 EUR")

    def opened(name):
        if job == "table":
            factmine.table("a.md", fields=[name], settings=NO_MODELS).save("report.html")
        else:
            factmine.ask(f"What is the {name}?", "a.md", settings=NO_MODELS).save("report.html")
        return open_tab()

    for name, button in (("colour", "accept"), ("price", "reject")):
        tab = opened(name)
        assert (tab.text("#history"), tab.is_shown("#strays")) == ("", False)
        tab.click(f"#{button}")
        tab.fill("#comment", f"On the {name}")

    tab = opened("colour")
    assert (tab.text("#progress"), tab.page.input_value("#comment")) == (
        "1 of 1 decided",
        "On the colour",
    )


def test_a_reviewer_changes_only_their_own_decision(found, pair, open_tab):
    (ada, ben), lead = pair(), open_tab().sign("Cy")
    for tab, name in ((ada, "ada.json"), (ben, "ben.json")):
        tab.decide("fan", "accept")
        lead.load(tab.save(name))

    for button in ("accept", "accept", "reject"):
        lead.decide("fan", button)
    ada.load(lead.save("cy.json"))

    assert ada.text("#progress") == "0 of 3 decided, 1 clash"
    assert all(told in ada.text("#history") for told in ("Ada accepted", "Ben accepted"))


def test_an_overruled_decision_returns_when_the_ruling_is_withdrawn(found, pair):
    ada, ben = pair()
    ada.decide("fan", "accept"), ben.decide("fan", "reject")
    ada.load(ben.save("ben.json"))

    ada.decide("fan", "accept")
    assert ada.verdict("fan") == "accepted"
    ada.decide("fan", "accept")
    assert ada.verdict("fan") == "rejected"


def test_an_acceptance_does_not_pass_to_wording_that_another_has_cut(found, pair):
    ada, ben = pair()
    ada.decide("pump", "accept")
    ben.correct("pump", ["The pump", "start"])

    ada.load(ben.save("ben.json"))

    assert ada.text("#progress") == "0 of 3 decided, 1 to look at again"
    row = exported(found, ada)[1]
    assert (row["Text"], row["Decision"]) == ("The pump shall start", "look again (was accepted)")


def test_the_same_addition_by_two_is_one_row_with_both_names(found, pair):
    ada, ben = pair()
    ada.add("Paint", "grey."), ben.add("Paint", "grey")

    ada.load(ben.save("ben.json"))

    assert "added by: Ada, Ben" in exported(found, ada)[3]["Remarks"]
    ada.decide("Paint", "reject")
    assert [row["Change"] for row in exported(found, ada)] == ["unchanged"] * 3


def test_corrections_that_differ_are_listed_and_settled_by_choosing_one(found, pair):
    ada, ben = pair()
    ada.correct("pump", ["The pump", "45 s."]), ben.correct("pump", ["It should", "quiet."])
    ben.click("#accept")
    ada.load(ben.save("ben.json"))

    ada.page.select_option("#decision", "clash")
    expect(ada.page.locator("#list li")).to_contain_text(["45 s. It should"])
    assert exported(found, ada)[1]["Decision"] == "clash (corrections)"
    ada.click("#history p:has-text('Ben corrected') button")

    row = exported(found, ada)[1]
    assert (row["Text"], row["Decision"]) == ("It should be quiet.", "accepted")


def test_the_page_says_what_reject_does_and_an_objection_is_kept(open_tab):
    files = [write(f"{n}.md", f"The pump shall give {n} bar.") for n in (40, 45)]
    (result := factmine.compare(*files)).save("report.html")
    tab = open_tab()

    tab.click("#reject")
    tab.fill("#comment", "Not agreed")

    assert "the export leaves it out" in tab.text("#effect")
    assert [row["Comment"] for row in exported(result, tab, "Rejected")] == ["Not agreed"]


def test_each_decision_on_a_comparison_of_fields_is_on_its_change(open_tab):
    files = [write(f"{n}.md", f"Mass: {n} kg\n\nPower: {n + 1} kW") for n in (4, 7)]
    result = factmine.compare(*files, fields=["mass:quantity", "power:quantity"])
    result.save("report.html")
    tab = open_tab()
    tab.click("[data-view=list]")
    tab.decide("4 kg → 7 kg", "reject"), tab.decide("5 kW → 8 kW", "accept")

    rows = exported(result, tab, "Facts")

    assert [(r["Value"], r["Decision"]) for r in rows if "→" in r["Value"]] == [
        ("5 kW → 8 kW", "accepted")
    ]
    assert {row["Change"] for row in rows} == {"unchanged"}


@pytest.mark.parametrize("is_saved_with_them", [False, True])
def test_an_addition_is_withdrawn_in_a_later_report(is_saved_with_them, found, open_tab):
    tab = open_tab().sign("Ada")
    tab.add("Paint", "grey.")
    (amended := factmine.carry_over(found, tab.save("first.json"))).save("second.html")
    tab = open_tab("second.html", "elsewhere").sign("Ada")

    tab.click(tab.row("Paint")), tab.click("#correct"), tab.click("#withdraw")

    expect(tab.page.locator("#list li")).to_have_count(3)
    again = factmine.carry_over(amended if is_saved_with_them else found, tab.save("d.json"))
    assert (claims(again), again.review.vanished) == (claims(found), ())


def test_a_correction_is_withdrawn_in_a_later_report(found, open_tab):
    tab = open_tab().sign("Ada")
    tab.correct("pump", ["The pump", "start"])
    factmine.carry_over(found, tab.save("first.json")).save("report.html")
    tab.reload()

    tab.click(tab.row("pump")), tab.click("#correct"), tab.click("#withdraw")

    assert "45 s" in tab.text(tab.row("pump"))
    assert claims(factmine.carry_over(found, tab.save("d.json"))) == claims(found)


def test_a_colleagues_unnamed_comment_stays_beside_ones_own(found, open_tab):
    theirs, ours = open_tab("report.html", "theirs"), open_tab()
    theirs.fill("#comment", "Too loud")
    ours.load(theirs.save("theirs.json"))

    ours.fill("#comment", "Too slow")

    assert exported(found, ours)[0]["Comment"] == "Too loud\nToo slow"


def test_a_comment_on_changed_wording_is_marked_until_the_mark_is_cleared(found, open_tab):
    tab = open_tab()
    tab.fill("#comment", "Fine by us")
    (amended := factmine.requirements(write("a.md", SPEC.replace("stop", "run")))).save(
        "report.html"
    )
    tab.reload()

    assert exported(amended, tab)[0]["Earlier answer"] == "Changed, look again."
    tab.click("#clear")
    assert exported(amended, tab)[0].get("Earlier answer") is None
