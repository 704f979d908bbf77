"""Tenders, contracts, laws and construction specifications, which print no ids."""

import pytest

import factmine
from documents import read, write
from factmine_extract.requirements.requirement_engine import propose_requirements
from factmine_extract.statements.cues import is_imperative
from factmine_extract.text.languages import language_named
from factmine_facts.evidence import Converted
from factmine_facts.gate.admit import Gate

pytestmark = pytest.mark.usefixtures("here")

# Each line is a paragraph, with its modality and its party. One with neither is no requirement.
TEXTS = {
    "tender": """
        The town has four thousand street lamps. | |
        The Contractor shall keep a depot in the town. | mandatory | Contractor
        The Contractor will replace dead lamps within two days. | mandatory | Contractor
        Late bids will not be opened. | prohibited |
        Invoices shall be approved by the Engineer. | mandatory | Engineer
        Invoices shall be paid by transfer. | mandatory |
        The Contractor's invoice shall show the order number. | mandatory |
        The term shall be three years. | mandatory |
        If a pole falls, the Contractor shall stop, clear the road and go. | mandatory | Contractor
        The Council may decide that bidders shall give a bond. | optional | Council
        The Council reserves the right to reject any bid. | optional | Council
        The Contractor shall not be required to paint poles. | optional | Contractor
        The Contractor is responsible for its own tools. | mandatory | Contractor
        Bidders are encouraged to visit the depot. | recommended | Bidders
        Enclose two references with the bid. | mandatory |
        The new lamps will probably save money. | |
        "Lamp" shall mean a lantern with its bulb. | |
        See the map for the districts. | |
    """,
    "contract-with-named-parties": """
        This Agreement is between Norvik Ltd ("Norvik") and Halden AS ("Halden"). | |
        Norvik will ship the goods each Monday. | mandatory | Norvik
        Halden will not resell the goods. | prohibited | Halden
    """,
    "report": """
        The harbour will open in the spring. | |
        Take the ferry from the north quay. | |
        Depth: 12 m at low water. | |
    """,
    "construction": """
        3.2 LAYING | |
        A. Trowel mortar onto the wall in even ridges. | mandatory |
        B. Soak, drain and stack the bricks before use. | mandatory |
        C. Where walls meet, stagger the joints. | mandatory |
        D. Do not lay bricks in frost. | prohibited |
        E. Point joints with a round iron. | mandatory |
        F. Brick: ASTM C216, 65 mm high. | mandatory |
        G. Colour: as chosen from the maker's range. | mandatory |
        H. Sills: Bed each stone in full mortar, which may be coloured. | mandatory |
    """,
    "law": """
        Whereas: | |
        (1) Ports should be safe for all who use them. | |
        HAVE ADOPTED THIS REGULATION: | |
        Member States shall inspect each port. | mandatory | Member States
        The Commission is empowered to amend the list. | optional | Commission
    """,
    "spanish": """
        El municipio cuenta con doce centros escolares. | |
        La empresa adjudicataria limpiará los cristales. | mandatory | empresa adjudicataria
        En caso de avería, el contratista repondrá el equipo en 24 horas. | mandatory | contratista
        Los residuos serán retirados por el adjudicatario. | mandatory | adjudicatario
        Se entregará un informe con cada factura. | mandatory |
        No se utilizarán productos con lejía. | prohibited |
        En ningún caso el personal dependerá del Ayuntamiento. | prohibited |
        Ningún vehículo superará los diez años. | prohibited |
        No será necesario aportar muestras. | optional |
        El licitador podrá visitar los centros. | optional | licitador
        El contratista queda obligado a guardar secreto. | mandatory | contratista
        Los gastos de transporte corren a cargo del contratista. | mandatory |
    """,
    "spanish-report": """
        El puerto abrirá en la primavera de este año. | |
    """,
    "french": """
        La commune possède une caméra sur le front de mer. | |
        Le titulaire remettra un rapport à la fin de chaque mois. | mandatory | titulaire
        Le titulaire assure la maintenance des équipements. | mandatory | titulaire
        Les déchets seront évacués par l'entreprise. | mandatory | entreprise
        Le prestataire ne sous-traitera pas le nettoyage des vitres. | prohibited | prestataire
        Aucun stockage ne sera toléré dans les couloirs. | prohibited |
        Le titulaire ne peut céder le marché à un tiers. | prohibited | titulaire
        L'acheteur se réserve le droit de contrôler les travaux. | optional | acheteur
        En cas de panne, le titulaire est tenu d'intervenir sous un jour. | mandatory | titulaire
    """,
    "german": """
        Die Stadt hat zwölf Schulen und ein Bad. | |
        Der Bieter hat die Räume, auch die Keller, täglich zu reinigen. | mandatory | Bieter
        Bei Verzug muss der Auftragnehmer den Grund nennen. | mandatory | Auftragnehmer
        Die Schlüssel sind vom Auftragnehmer sicher zu verwahren. | mandatory | Auftragnehmer
        Der Auftragnehmer liefert die Geräte frei Haus. | mandatory | Auftragnehmer
        Der Bieter darf Daten, die er erhält, nicht weitergeben. | prohibited | Bieter
        Der Bieter darf Geräte, die nicht laut sind, im Haus nutzen. | optional | Bieter
        Der Bieter darf abbrechen, wenn der Strom nicht fließt. | optional | Bieter
        Das Rauchen ist in allen Räumen untersagt. | prohibited |
        Der Auftraggeber ist berechtigt, die Arbeit zu prüfen. | optional | Auftraggeber
    """,
}


@pytest.mark.parametrize("name", TEXTS)
def test_requirements_come_with_their_modality_and_party(name):
    rows = [[cell.strip() for cell in line.split("|")] for line in TEXTS[name].strip().split("\n")]
    document = read(write("a.txt", "\n\n".join(row[0] for row in rows)))
    gate = Gate(Converted("a.txt", "", document))
    facts = gate.admit_statements(propose_requirements(gate.reading)).facts

    found = [(fact.claim[-25:], fact.modality, fact.party or "") for fact in facts]
    assert found == [(text[-25:], modality, party) for text, modality, party in rows if modality]


@pytest.mark.parametrize(
    ("text", "is_order"),
    [
        ("Verify passwords are long.", True),
        ("Ensure that the lid is shut.", True),
        ("Carefully unroll the membrane.", True),
        ("After curing, sand the floor.", True),
        ("Install anchors where walls are hollow.", True),
        ("Test results are kept for a year.", False),
        ("Test results for each batch are kept.", False),
        ("Control Panel Layout", False),
        ("Date of the last inspection", False),
        ("Project title and number", False),
        ("Control unit contains two relays.", False),
        ("Report generator prints the totals.", False),
        ("Note that the lid is heavy.", False),
    ],
)
def test_an_order_is_told_from_a_noun(text, is_order):
    assert is_imperative(text, language_named("en")) is is_order


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (
            "nl",
            "De opdrachtnemer moet de ramen elke maand wassen en het afval dezelfde dag afvoeren.",
        ),
        (
            "pt",
            "O contratado deverá entregar os equipamentos no prazo de dez dias,"
            " para que se faça a vistoria.",
        ),
        (
            "pl",
            "Wykonawca zobowiązany jest dostarczyć urządzenia"
            " w terminie dziesięciu dni od podpisania umowy.",
        ),
    ],
)
def test_a_language_with_no_rules_is_a_gap(code, text):
    (gap,) = factmine.requirements(write("a.txt", text)).coverage.gaps

    assert f"({code})" in gap.cause
    assert "--model" in gap.remedy


def test_terse_text_in_a_known_language_is_no_gap():
    text = (
        "Stainless steel housing, sealed bearings\n\nTwin impellers, cast bronze, balanced\n\n" * 2
    )

    assert factmine.requirements(write("a.txt", text)).coverage.complete
