"""`check` backs no claim that its source does not make, and refutes none that it does."""

import pytest

import factmine
from documents import markdown_table, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(params=["none", "hub"])
def settings(request):
    return factmine.Settings(local_models=request.param, jobs=1)


def checked(draft, source, settings=None):
    return factmine.check(write("draft.md", draft), write("source.md", source), settings=settings)


def backed(draft, source, settings):
    """Return the claims that pass with no call for a second look."""
    return [f.claim for f in checked(draft, source, settings).facts if f.confidence != "uncertain"]


def assert_not_backed(draft, source, settings):
    """Assert that the claim is doubted or refused, and that a passage of the source is cited."""
    result = checked(draft, source, settings)
    statuses = [fact.confidence for fact in result.facts] + [p.reason for p in result.placeholders]
    assert statuses in (["uncertain"], ["unsupported"], ["contradicted"])
    assert result.outcomes[0].evidence[0].evidence_path.startswith("source.md")


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (
            "The quote includes all works excluding the scaffolding and the crane hire.",
            "The quote includes the scaffolding and the crane hire.",
        ),
        (
            "The vendor denied that the batteries were defective on arrival.",
            "The batteries were defective on arrival.",
        ),
        (
            "Non-critical alarms shall be delayed by 10 minutes.",
            "Critical alarms shall be delayed by 10 minutes.",
        ),
        (
            "The boiler pressure shall be between 2 bar and 6 bar.",
            "The boiler pressure shall be 6 bar.",
        ),
        (
            "The contract value is 4 million dollars over the first term.",
            "The contract value is 4 dollars over the first term.",
        ),
    ],
)
def test_a_claim_that_drops_the_deciding_words_is_not_backed(source, claim, settings):
    assert_not_backed(claim, source, settings)


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (
            "The warranty lasts 24 months for the motor and 6 months for the seals.",
            "The warranty lasts 24 months for the seals.",
        ),
        (
            "Alpha Ltd supplies the valves, while Beta Ltd supplies the actuators.",
            "Alpha Ltd supplies the actuators.",
        ),
    ],
)
def test_a_claim_spliced_from_two_clauses_is_not_backed(source, claim, settings):
    assert_not_backed(claim, source, settings)


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (
            "The gate shall release on a fire alarm or a manual command.",
            "The gate shall release on a fire alarm and a manual command.",
        ),
        (
            "The rule applies to Type B vessels in coastal waters.",
            "The rule applies to Type A vessels in coastal waters.",
        ),
        (
            "The chiller shall keep the brine at –15 °C in summer.",
            "The chiller shall keep the brine at 15 °C in summer.",
        ),
        (
            "The gap under the door is .5 mm at the sill.",
            "The gap under the door is 5 mm at the sill.",
        ),
    ],
)
def test_a_claim_that_changes_one_small_word_or_mark_is_not_backed(source, claim, settings):
    assert_not_backed(claim, source, settings)


DUTIES = ["Task", "Supplier", "Client"]


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        (
            "The price excludes:\n\n- crane hire for the roof lift\n- disposal of the old boiler",
            "The price includes:\n\n- crane hire for the roof lift",
        ),
        (
            markdown_table(DUTIES, ["Scaffolding at the gable", "X", ""]),
            markdown_table(DUTIES, ["Scaffolding at the gable", "", "X"]),
        ),
        (
            "## Kestrel mixer\n\nThe gearbox shall hold 3 litres of oil.\n\n"
            "## Osprey mixer\n\nThe gearbox shall hold 7 litres of oil.",
            "## Kestrel mixer\n\nThe gearbox shall hold 7 litres of oil.",
        ),
    ],
    ids=["lead-in", "column", "heading"],
)
def test_a_claim_is_read_with_what_stands_over_it_in_the_draft(source, draft, settings):
    assert_not_backed(draft, source, settings)


def test_a_table_copied_from_the_source_is_backed():
    pumps = markdown_table(
        ["Pump", "Power", "Mass"], ["Heron", "15 kW", "120 kg"], ["Egret", "22 kW", "180 kg"]
    )

    assert [fact.confidence for fact in checked(pumps, pumps).outcomes] == ["verified"] * 2


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (
            "The insurer shall hold a rating of A+ all year.",
            "The insurer shall hold a rating of A- all year.",
        ),
        ("The joint shall be ⩽ 5 mm at the flange.", "The joint shall be ⩾ 5 mm at the flange."),
    ],
    ids=["grade", "bound"],
)
def test_check_does_not_back_a_changed_sign(source, claim, settings):
    assert_not_backed(claim, source, settings)


def test_check_does_not_back_an_amount_without_its_scale(settings):
    source = "The builder shall pay a fee of $5 million on signing."

    assert_not_backed(source.replace(" million", ""), source, settings)


def test_apparent_power_does_not_back_a_claim_of_real_power(settings):
    source = "The generator shall deliver 630 kVA."

    assert_not_backed(source.replace("kVA", "kW"), source, settings)


MIXERS = (
    "## Kestrel mixer\n\nThe gearbox shall hold 3 litres of oil.\n\n"
    "## Osprey mixer\n\nThe gearbox shall hold 7 litres of oil."
)


def test_one_sentence_under_two_headings_is_two_claims():
    result = checked(MIXERS.replace("3 litres", "7 litres"), MIXERS)

    assert [(fact.item, fact.confidence) for fact in result.facts] == [("Osprey mixer", "verified")]
    assert [(p.item, p.reason) for p in result.placeholders] == [("Kestrel mixer", "contradicted")]
    assert result.draft.markdown.count("[fact: ") == 1


def test_claim_that_names_neither_of_two_subjects_is_a_conflict():
    (found,) = checked("The gearbox shall hold 7 litres of oil.", MIXERS).outcomes

    assert found.reason == "conflict"


def test_figure_of_another_subject_is_no_contradiction():
    (found,) = checked(
        "The spare tank holds 9 litres of oil.", "The gearbox holds 7 litres of oil."
    ).outcomes

    assert (found.reason, found.evidence[0].quote) == (
        "unsupported",
        "The gearbox holds 7 litres of oil.",
    )


def test_cell_is_read_with_the_scale_and_currency_of_its_table():
    sales = markdown_table(
        ["Item", "2024", "2023"], ["Revenue", "48,200", "44,500"], ["Profit", "900", "700"]
    )
    source = f"Figures are in thousands of euros.\n\n{sales}"
    claims = [
        f"Revenue in 2024 was {amount}." for amount in ("€48.2 million", "€48,200", "€44.5 million")
    ]

    assert backed("\n\n".join(claims), source, None) == claims[:1]


def test_uncertain_claim_is_marked_in_the_draft_and_can_be_checked_again():
    source = "The tenant may sublet the shop if the landlord agrees."

    marked = checked("The tenant may sublet the shop.", source).draft.markdown

    assert marked == "The tenant may sublet the shop. [source.md:1, uncertain]"
    assert checked(marked, source).draft.markdown == marked
