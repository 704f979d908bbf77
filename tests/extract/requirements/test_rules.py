import pytest

from documents import read, write
from factmine_extract.requirements.requirement_engine import propose_requirements
from factmine_facts.evidence import Converted
from factmine_facts.gate.admit import Gate

pytestmark = pytest.mark.usefixtures("here")


def mined(markdown):
    document = read(write("a.md", markdown))
    gate = Gate(Converted("a.md", "", document))
    return list(gate.admit_statements(propose_requirements(gate.reading)).facts)


def labelled(markdown):
    return [(fact.label, fact.claim) for fact in mined(markdown)]


@pytest.mark.parametrize(
    ("sentence", "modality"),
    [
        ("The pump shall start.", "mandatory"),
        ("The supplier is required to crate it.", "mandatory"),
        ("The pump must not run dry.", "prohibited"),
        ("No part shall project.", "prohibited"),
        ("The pump should be quiet.", "recommended"),
        ("The operator may silence the horn.", "optional"),
        ("La bomba deberá arrancar en 5 segundos.", "mandatory"),
        ("La bomba no debe funcionar en seco.", "prohibited"),
        ("Die Pumpe muss in 5 Sekunden anlaufen.", "mandatory"),
        ("Die Pumpe darf nicht trocken laufen.", "prohibited"),
        ("Die Pumpe sollte leise sein.", "recommended"),
        ("La pompe doit démarrer en 5 secondes.", "mandatory"),
        ("La pompe ne doit pas tourner à sec.", "prohibited"),
    ],
)
def test_modal_sentence(sentence, modality):
    assert [(fact.claim, fact.modality) for fact in mined(sentence)] == [(sentence, modality)]


def test_table_rows_need_no_modal():
    table = """| # | Description | L1 |\n|---|---|---|
| 2.1.1 | Verify that passwords are long. Spaces count. | ✓ |
| 2.1.2 | [DELETED, DUPLICATE OF 2.1.1] | |
| 2.1.3 | Verify that paste works. | ✓ |"""

    assert labelled(table) == [
        ("2.1.1", "Verify that passwords are long. Spaces count."),
        ("2.1.3", "Verify that paste works."),
    ]


def test_tagged_plain_statement_is_a_requirement():
    assert labelled("REQ-7: The archive is encrypted at rest.") == [
        ("REQ-7", "The archive is encrypted at rest.")
    ]


def test_items_are_joined_to_their_lead_in_and_cite_it():
    facts = mined("The motor shall stop on:\n\n- loss of suction;\n- overheating.")

    assert [fact.claim for fact in facts] == [
        "The motor shall stop on: loss of suction;",
        "The motor shall stop on: overheating.",
    ]
    assert [(e.role, e.evidence_path) for e in facts[1].evidence] == [
        ("statement", "a.md:4"),
        ("lead_in", "a.md:1"),
    ]


def test_declared_convention_is_followed():
    text = """The key words "MUST" and "MAY" are normative only when they appear in capitals.

The client MUST retry. A reader must be patient."""

    assert labelled(text) == [(None, "The client MUST retry.")]


@pytest.mark.parametrize(
    "text",
    [
        "# Contents\n\nWhat the pump shall do",
        "# Revision history\n\nThe pump shall now be blue.",
        "# License\n\nYou must keep this notice.",
        'The word "shall" indicates a requirement.',
        "For example, a pump shall be blue.",
        "The delay may cause a trip.",
        "```\nthe pump shall start\n```",
    ],
)
def test_text_that_only_sounds_binding_is_left_out(text):
    rule = "The pump shall start."

    assert mined(text) == []
    assert [fact.claim for fact in mined(f"{rule}\n\n{text}")] == [rule]


@pytest.mark.parametrize(
    ("sentence", "quantities"),
    [
        ("It shall hold 40 bar for 10–25 s.", [(40, None, "bar"), (10, 25, "s")]),
        ("It shall lift 1,250.5 kg at -5 °C.", [(1250.5, None, "kg"), (-5, None, "°C")]),
        ("Die Pumpe muss 1.234,5 kg mit der Last heben.", [(1234.5, None, "kg")]),
        ("It shall retry three times, as in section 4.2.", [(3, None, "times")]),
    ],
)
def test_quantities(sentence, quantities):
    assert [(q.value, q.upper, q.unit) for q in mined(sentence)[0].quantities] == quantities


def test_wording_flags():
    facts = mined(
        "It shall be user-friendly.\n\nIt shall start and it shall stop.\n\nIt shall run."
    )

    assert [fact.flags for fact in facts] == [("vague",), ("compound",), ()]


def test_quotation_of_two_sentences_stays_in_its_requirement():
    sentence = "The panel shall show “The pump is dry. You must stop it” in red."

    assert labelled(f"{sentence} It is bright.") == [(None, sentence)]
