"""Questions about one product's sheet, and across a folder of them."""

import pytest

import factmine
from documents import write
from factmine.exports.terminal import write_table

pytestmark = pytest.mark.usefixtures("here")
NO_MODELS = factmine.Settings(local_models="none")


def sheet(path, title, *rows, after=""):
    header, *body = (f"| {row} |" for row in rows)
    rule = "|---" * (header.count("|") - 1) + "|"
    return write(path, "\n".join([f"# {title}", "", header, rule, *body, "", after]))


def switch(path, title, cold, hot, unit="mΩ", **more):
    return sheet(
        path,
        title,
        "Parameter | Conditions | Typ | Max | Unit",
        f"On-resistance | Tj = 25 °C | {cold} | {cold * 2} | {unit}",
        f"On-resistance | Tj = 150 °C | {hot} | {hot * 2} | {unit}",
        **more,
    )


@pytest.fixture
def switches():
    switch("in/1.md", "KT-4410 switch", 4, 90, after="It replaces the KT-3000 in new designs.")
    switch("in/2.md", "KT-4410L switch", 7, 12)
    switch("in/3.md", "ZR80N switch", 0.02, 0.05, "Ω")
    return "in"


@pytest.fixture
def solvents():
    flash_points = {"Orvane": "41 °C", "Pellite": "> 93 °C", "Quorol": "122 °F", "Rusk": "70 °C"}
    for n, (name, flash) in enumerate(flash_points.items()):
        word = "Danger" if name == "Orvane" else "Warning"
        rows = f"Product name | {name} thinner", f"Flash point | {flash}", f"Signal word | {word}"
        sheet(f"in/{n}.md", "Safety data sheet", "Item | Value", *rows, "Ingredient | acetone")
    return "in"


def ask(question, path):
    return factmine.ask(question, path, settings=NO_MODELS)


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("What is the maximum on-resistance of the kt4410 at 25C?", [8]),
        ("At a junction temperature of 150 °C, what is the KT 4410L's on-resistance?", [12]),
        ("What on-resistance does the ZR-80N have at 25 °C, in mΩ?", [20]),
        ("KT-4410L on-resistance", [7, 12]),
    ],
)
def test_part_number_picks_the_sheet_and_the_condition_its_figure(question, values, switches):
    assert [fact.value for fact in ask(question, switches).outcomes] == values


@pytest.mark.parametrize("part", ["KT-3000", "KT-441", "KT-4410X"])
def test_part_with_no_sheet_is_not_answered_from_another(part, switches):
    result = ask(f"What is the on-resistance of the {part} at 25 °C?", switches)

    assert (result.facts, [p.reason for p in result.placeholders]) == ((), ["not_examined"])


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("What is the flash point of orvane?", [41]),
        ("What is the Rusk thinner flash point?", [70]),
        ("Flash point of Quorol?", [122]),
        ("What signal word do we print for Rusk?", ["Warning"]),
        ("What is the flash point of acetone?", []),
        ("What is the flash point of velmar thinner?", []),
    ],
)
def test_product_is_known_by_its_printed_name(question, values, solvents):
    assert [fact.value for fact in ask(question, solvents).facts] == values


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Worst-case leakage of the DX-77 at 20 V and room temperature?", 50),
        ("How much surge current can the DX-77 take for a 1 ms pulse?", 200),
        ("What is the repetitive peak reverse voltage of the DX-77?", 40),
    ],
)
def test_question_may_shorten_or_reorder_a_label(question, value):
    path = sheet(
        "a.md",
        "DX-77 rectifier",
        "Parameter | Conditions | Typ | Max | Unit",
        "Leakage current | VR = 20 V, Tj = 25 °C | 6 | 50 | µA",
        "Leakage current | VR = 20 V, Tj = 150 °C | 900 | 5000 | µA",
        "Peak forward surge current | t = 10 ms | | 100 | A",
        "Peak forward surge current | t = 1 ms | | 200 | A",
        "Peak repetitive reverse voltage | | | 40 | V",
    )

    assert [fact.value for fact in ask(question, path).outcomes] == [value]


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How much cash did Acme pay out in dividends at the end of June 2024?", 7),
        ("How much did Acme spend on R&D a year ago, on December 31, 2023?", 29),
    ],
)
def test_period_picks_the_column_of_the_amount_that_is_asked_for(question, value):
    path = sheet(
        "a.md",
        "Acme accounts",
        "Item | December 31, 2024 | June 30, 2024 | December 31, 2023",
        "Cash | $90 | $80 | $70",
        "Dividends paid | $8 | $7 | $6",
        "Research and development | $31 | $30 | $29",
    )

    assert [fact.value for fact in ask(question, path).outcomes] == [value]


def test_name_may_stand_before_the_field_with_no_link():
    for n, (name, mass) in enumerate([("Blue Ridge", 3), ("Red Hill", 8)]):
        write(f"in/{n}.md", f"# Catalogue\n\n## {name}\n\nMass: {mass} kg")

    assert [fact.value for fact in ask("Red Hill mass", "in").outcomes] == [8]


def test_one_party_is_not_taken_for_its_counterpart():
    path = sheet("a.md", "Pay slip", "Item | Value", "Employee ID | E-417", "Net pay | $900")

    employer = factmine.ask("Who is the employer?", path)

    assert (employer.facts, [p.reason for p in employer.placeholders]) == ((), ["not_stated"])
    assert [fact.value for fact in factmine.ask("What is the employee ID?", path).facts] == [
        "E-417"
    ]


def test_family_sheet_answers_for_each_of_its_parts():
    rows = "Parameter | AX-20 | AX-20L | AX-30 | Unit", "Mass | 5 | 4 | 9 | kg"
    path = sheet("ax.md", "AX fans", *rows)

    assert [fact.value for fact in ask("What is the mass of the ax20?", path).outcomes] == [5]
    assert [fact.value for fact in ask("Which fan is the lightest?", path).outcomes] == [4]


@pytest.mark.parametrize(
    ("question", "sources"),
    [
        ("Which has the lowest on-resistance?", ["in/1.md"]),
        ("Which switch has the highest on-resistance?", ["in/3.md"]),
        ("Which has the highest on-resistance at 150 °C?", ["in/1.md"]),
        ("Which has the second lowest on-resistance?", ["in/2.md"]),
        ("Of the KT-4410 and the KT-4410L, which has the higher on-resistance?", ["in/2.md"]),
        ("Which have a higher on-resistance than the KT-4410L?", ["in/3.md"]),
        ("Rank the switches by on-resistance, highest first", ["in/3.md", "in/2.md", "in/1.md"]),
    ],
)
def test_values_are_ranked_in_one_unit(question, sources, switches):
    result = ask(question, switches)

    assert [fact.source for fact in result.facts] == list(result.answers[0].sources) == sources


def test_extreme_cites_every_value_and_still_verifies(switches):
    result = ask("Which has the lowest on-resistance?", switches)

    (winner,), (answer,) = result.facts, result.answers
    assert [(fact.value, fact.unit) for fact in answer.table] == [(4, "mΩ"), (7, "mΩ"), (0.02, "Ω")]
    assert {f.evidence_path for f in answer.table} <= {e.evidence_path for e in winner.evidence}
    assert all(fact.evidence_path in write_table(result) for fact in answer.table)
    assert [fact.status for fact in factmine.verify(result, settings=NO_MODELS).facts] == [
        "current"
    ]


@pytest.mark.parametrize(
    ("question", "fitting", "undecided"),
    [
        ("Which flash points are below 60 °C?", [0, 2], []),
        ("Which products have a flash point under 100 °C?", [0, 2, 3], [1]),
        ("Which thinners have a flash point of at least 70 °C?", [3, 1], []),
        ("Which have a flash point between 45 and 75 °C?", [2, 3], []),
        ("Which do not have a flash point below 60 °C?", [3, 1], []),
        ("Which products have the signal word Danger?", [0], []),
        ("Which has the lowest flash point?", [0], []),
    ],
)
def test_filter_respects_units_and_bounds(question, fitting, undecided, solvents):
    result = ask(question, solvents)

    assert [fact.source for fact in result.facts] == [f"in/{n}.md" for n in fitting]
    assert [p.source for p in result.placeholders] == [f"in/{n}.md" for n in undecided]
    assert (result.answers[0].confidence == "uncertain") == bool(undecided)


def test_open_bound_may_beat_the_highest_figure(solvents):
    sheet("in/4.md", "Sorrel oil", "Item | Value", "Flash point | 120 °C")

    result = ask("Which has the highest flash point?", solvents)

    assert [(fact.value, fact.confidence) for fact in result.facts] == [(120, "uncertain")]
    assert "> 93 °C" in result.placeholders[0].why


def test_document_with_no_value_is_named_and_the_answer_is_not_verified(solvents):
    question = "How many have a flash point below 45 °C?"
    before = ask(question, solvents)
    sheet("in/4.md", "Sorrel wax", "Item | Value", "Flash point | not applicable")

    after = ask(question, solvents)

    assert (before.count, before.facts[0].confidence) == (1, "verified")
    assert (after.count, after.facts[0].confidence) == (1, "supported")
    assert [p.source for p in after.placeholders] == ["in/4.md"]
    assert "in/4.md" in after.answers[0].why


def test_count_may_be_zero(solvents):
    result = ask("How many have a flash point below 0 °C?", solvents)

    assert (result.count, [answer.text for answer in result.answers]) == (
        0,
        ["0 of 4 with a value"],
    )


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Is Quorol's flash point higher than Orvane's?", True),
        ("Does Quorol have a higher flash point than Rusk?", False),
        ("Is the flash point of Pellite above 100 °C?", None),
    ],
)
def test_yes_or_no_rests_on_the_named_sheets(question, verdict, solvents):
    assert ask(question, solvents).answers[0].value is verdict


@pytest.mark.parametrize(
    "question",
    [
        "Which switch rated at least 100 V has the lowest on-resistance?",
        "Which have an on-resistance below 9 mΩ or a mass above 2 g?",
        "Is the KT-4410's on-resistance lower than the KT-9000's?",
    ],
)
def test_what_cannot_be_compared_in_full_gets_no_answer(question, switches):
    result = ask(question, switches)

    assert (result.facts, result.answers) == ((), None)
    assert [p.reason for p in result.placeholders] == ["not_examined"]


def test_compare_pairs_values_by_condition_and_sees_a_bound():
    old, new = switch("old.md", "KT-1", 4, 9), switch("new.md", "KT-1", 4, 11)
    exact, bound = (
        sheet(f"{n}.md", "Oil", "Item | Value", f"Flash point | {flash}")
        for n, flash in enumerate(("93 °C", "> 93 °C"))
    )

    by_condition = factmine.compare(old, new, fields=["on-resistance:quantity"], settings=NO_MODELS)
    by_bound = factmine.compare(exact, bound, fields=["flash point:quantity"], settings=NO_MODELS)

    assert [change.summary for change in by_condition.changes] == ["9 mΩ → 11 mΩ (Tj = 150 °C)"]
    assert [change.summary for change in by_bound.changes] == ["93 °C → > 93 °C"]
