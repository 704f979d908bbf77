"""What `table` makes of a model's right answers, and of its careless ones."""

import json

import pytest

import factmine
from documents import html_table, write
from servers import Reply, prompt_of

pytestmark = pytest.mark.usefixtures("here")

NO_MODELS = factmine.Settings(local_models="none", cache=False, jobs=1)
VALVE = "<h1>Wren valve</h1>" + html_table(
    ("Symbol", "Conditions", "Min", "Max", "Unit"),
    ("Uh", "at 20 °C", "10", "28", "V"),
    ("Ja", "coil cold", "3", "14", "A"),
    ("Td", "Uh = 24 V, Ja = 5 A", "6", "19", "ms"),
)


def places_in(request):
    """Yield each id that a request shows, with its text."""
    data, _ = json.JSONDecoder().raw_decode(prompt_of(request))
    for section in data["sections"]:
        for name, content in section["text"].items():
            cells = content.items() if isinstance(content, dict) else ()
            yield from [(f"{name}.{n}", cell) for n, cell in cells] or [(name, content)]


def run(mock_model, path, field, text, value=None, *, holds=True, wrong=None, **more):
    """The model points at `text` if it is shown. `holds` is what it says when it looks again."""

    def reply(request):
        if "statements hold" in prompt_of(request):
            picks, _ = json.JSONDecoder().raw_decode(prompt_of(request))
            verdict = holds if callable(holds) else lambda _: holds
            looks = (
                {"number": p["number"], "objection": "", "holds": verdict(p["statement"])}
                for p in picks
            )
            return Reply({"looks": list(looks) if holds is not None else []})
        ids = {shown: name for name, shown in places_in(request)}
        at = more.get("at") or next((name for shown, name in ids.items() if shown == text), None)
        values = [{"at": at, "value": value or text}] if at else []
        answer = {"field": field["name"], "status": "stated" if at else "absent", "values": values}
        return Reply({"answers": [answer | {"wrong": [ids[wrong]] if wrong else []}]})

    mock_model.replies = [reply]
    schema = {"fields": [{"type": "quantity", **field}]}
    return factmine.table(path, schema=schema, model=mock_model.settings(), settings=NO_MODELS)


def told(result):
    return [(f.value, f.unit, f.confidence) for f in result.facts] or result.placeholders[0].why


def test_figure_takes_its_unit_from_its_column_and_the_model_sees_whose_sheet_it_is(mock_model):
    field = {"name": "inrush", "unit": "mA"}

    result = run(mock_model, write("a.html", VALVE), field, "14", "14 A")

    assert told(result) == [(14000, "mA", "supported")]
    first, second = mock_model.prompts()
    assert "Wren valve" in first and "Wren valve" in second
    assert "Td" in first and "Td" not in second


def test_pick_that_no_second_look_confirms_is_uncertain(mock_model):
    result = run(mock_model, write("a.html", VALVE), {"name": "inrush"}, "14", holds=None)

    assert told(result) == [(14, "A", "uncertain")]


@pytest.mark.parametrize(
    ("text", "value", "more", "why"),
    [
        ("14", "4", {}, "is not in the text"),
        ("14", "14", {"at": "r99.4"}, "not shown"),
        ("Uh = 24 V, Ja = 5 A", "5 A", {}, "test condition"),
        ("28", "28", {}, "cannot be read as its quantity in A"),
        ("3", "3", {}, "column “Min”"),
        ("14", "14", {"holds": False}, "second look"),
    ],
)
def test_refusal_gives_its_reason(text, value, more, why, mock_model):
    field = {"name": "maximum inrush", "unit": "A"}

    assert why in told(run(mock_model, write("a.html", VALVE), field, text, value, **more))


CASE = "# Case\n\nDry pump mass: 31 kg\n\nFilled and ready, it comes to 36 kg.\n"
READY = "Filled and ready, it comes to 36 kg."


def test_clash_with_the_rules_is_a_conflict(mock_model):
    result = run(mock_model, write("a.md", CASE), {"name": "pump mass"}, READY, "36 kg")

    assert [(p.reason, p.values) for p in result.placeholders] == [("conflict", (31, 36))]


def test_two_calls_correct_a_rule(mock_model):
    path, wrong = write("a.md", CASE), "Dry pump mass: 31 kg"

    result = run(
        mock_model,
        path,
        {"name": "pump mass"},
        READY,
        "36 kg",
        wrong=wrong,
        holds=lambda statement: "36" in statement,
    )

    assert told(result) == [(36, "kg", "supported")]


def test_label_that_seems_blank_is_put_to_the_model(mock_model):
    rows = ("Colour", ": Straw"), ("Cloud point", ": Cold bath, stirred 5 min: 8 °C")
    path = write("a.html", html_table(*rows))

    result = run(mock_model, path, {"name": "cloud point"}, rows[1][1], "8 °C")

    assert [fact.value for fact in result.facts] == [8]


def test_long_document_is_widened_until_there_is_an_answer(mock_model):
    sections = [f"# Part {n}\n\n" + "The mass is discussed at length. " * 500 for n in range(3)]
    said = "It tips the scales at 140 kg."
    path = write("a.md", "\n\n".join([*sections, "# Last", "Nothing more. " * 90, said]))

    result = run(mock_model, path, {"name": "mass"}, said, "140 kg")

    assert "scales" not in mock_model.prompts()[0]
    assert told(result) == [(140, "kg", "supported")]


def test_careless_picks_change_nothing_though_the_second_look_agrees_to_all(mock_model):
    rows = (
        ("Parameter", "Conditions", "Typ", "Max", "Unit"),
        ("Coil DC resistance", "T = 20 °C", "41", "45", "Ω"),
        ("Coil DC resistance", "T = 80 °C", "52", "57", "Ω"),
        ("Contact resistance", "I = 2 A", "1", "3", "Ω"),
        ("Release time", "R = 47 Ω", "6", "9", "ms"),
    )
    path = write("a.html", html_table(*rows))
    field = {"name": "coil resistance", "unit": "ohm", "which": "max", "at": "T = 20 °C"}

    for text in ("41", "52", "57", "1", "3", "6", "9", "R = 47 Ω"):
        mock_model.requests.clear()
        result = run(mock_model, path, field, text, text.removeprefix("R = "))

        assert mock_model.requests
        assert [fact.value for fact in result.facts] == [45], text


def test_total_under_a_column_with_the_fields_name_is_not_another_rows(mock_model):
    rows = ("Donor", "Pledge"), ("Ashby", "$40"), ("Corr", "$25"), ("Sum", "$65")
    field = {"name": "pledge", "type": "money", "many": True}

    result = run(mock_model, write("a.html", html_table(*rows)), field, "$65")

    assert 65 in [fact.value for fact in result.facts]
