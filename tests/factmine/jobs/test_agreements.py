import pytest

import factmine
from documents import html_table, write

pytestmark = pytest.mark.usefixtures("here")
NO_MODELS = factmine.Settings(local_models="none")
FILLER = (
    "Each party shall keep such books as a prudent business would keep, and shall show them to "
    "the others at any reasonable hour, so that they may learn how this Agreement is performed."
)
LOAN = [
    "This agreement is a loan to a maker of flour, and is shown here as it was filed.",
    "Exhibit 10.1",
    "$250,000,000",
    "CREDIT AGREEMENT",
    "Dated as of March 4, 2021",
    "among",
    "HALVARD MILLS, INC.,",
    "as Borrower,",
    "THE LENDERS PARTY HERETO",
    "and",
    "BANK OF TARN, N.A.,",
    "as Administrative Agent, Swing Line Lender and L/C Issuer",
    "OSSIAN SECURITIES LLC and KELP BANK PLC,",
    "as Joint Lead Arrangers",
    "TABLE OF CONTENTS",
    html_table(("Definitions", "1"), ("Maturity Date", "12"), ("Governing Law", "80")),
    "This CREDIT AGREEMENT (this “Agreement”) is entered into as of March 4, 2021, among Halvard "
    "Mills, Inc., a Delaware corporation (the “Borrower”), each lender from time to time party "
    "hereto, and BANK OF TARN, N.A., as Administrative Agent.",
    "“Administrative Agent” means Tarn in its capacity as agent, or any successor.",
    "“Closing Date” means the first date on which the conditions of Section 4.01 are met.",
    "“Existing Agreement” means the agreement dated as of May 2, 2016 among the Borrower and Old "
    "Bank, N.A., as collateral agent.",
    "“Letter of Credit Sublimit” means an amount equal to the lesser of (a) $20,000,000 and (b) "
    "the Commitments.",
    "“Maturity Date” means the earlier of (a) March 4, 2026 and (b) the day on which the "
    "Commitments end; provided that it may be extended to March 4, 2027.",
    "“Review Date” means the day that is ninety days after June 1, 2022.",
    "7.1 Leverage. The Borrower shall not permit the Consolidated Leverage Ratio at the end of "
    "any quarter to exceed 3.25 to 1.00.",
    *[FILLER] * 240,
    "9.9 Governing Law; Venue. THIS AGREEMENT SHALL BE GOVERNED BY THE LAW OF THE STATE OF NEW "
    "YORK WITHOUT REGARD TO ITS RULES ON CONFLICTS.",
    "IN WITNESS WHEREOF, the parties have signed this Agreement on the day first written above.",
    "EXHIBIT A",
    "Closing Date: April 9, 2021",
    "This Note shall be governed by the laws of the State of Ohio.",
]


def contract(paragraphs):
    tagged = (text if text.startswith("<") else f"<p>{text}</p>" for text in paragraphs)
    return write("contract.html", "".join(tagged))


def values(paragraphs, *fields):
    result = factmine.table(contract(paragraphs), fields=list(fields), settings=NO_MODELS)
    return [fact.value for fact in result.facts]


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("borrower", ["Halvard Mills, Inc."]),
        ("administrative agent", ["BANK OF TARN, N.A."]),
        ("lead arranger", []),
        ("joint lead arrangers:text[]", ["OSSIAN SECURITIES LLC", "KELP BANK PLC"]),
        ("collateral agent", []),
        ("agreement date:date", ["2021-03-04"]),
        ("maturity date:date", ["2026-03-04"]),
        ("closing date:date", []),
        ("review date:date", []),
        ("facility amount:money", [250_000_000]),
        ("letter of credit sublimit:money", [20_000_000]),
        ("maximum leverage ratio:number", [3.25]),
        ("governing law", ["NEW YORK"]),
    ],
)
def test_long_agreement_answers_from_its_own_parts(field, expected):
    assert values(LOAN, field) == expected


@pytest.mark.parametrize(
    ("parties", "tenant"),
    [
        (
            'Ash Ltd ("Landlord") and Ida Voss, residing at 4 Mill Lane, Leeds ("Tenant")',
            "Ida Voss",
        ),
        ("Ash Ltd, as lessor, and Elm & Oak GmbH, as lessee", "Elm & Oak GmbH"),
        ("Ash Ltd (“Landlord”) and Elm LLC, a subsidiary of Fir Inc. (“Tenant”)", "Elm LLC"),
        ("Ash Ltd, a Kent company, and Elm LLC (formerly Yew LLC) (the “Tenant”)", "Elm LLC"),
        (
            "Ash Ltd (“Landlord”) and Elm Banking and Trust Company (“Tenant”)",
            "Elm Banking and Trust Company",
        ),
        ("Ash Ltd (“Landlord”) and ________, of 4 Mill Lane, Leeds (“Tenant”)", None),
        ("Ash Ltd, a Kent company, and [Name] (“Tenant”)", None),
        ("Ash Ltd, a Kent company and Ida Voss (“Tenant”)", None),
    ],
)
def test_role_goes_to_the_party_and_not_to_its_address_or_neighbour(parties, tenant):
    opening = f"This Lease is made on 2 May 2020 between {parties}."

    assert values([opening, FILLER], "tenant") == ([tenant] if tenant else [])


@pytest.mark.parametrize(
    ("sentence", "field", "expected"),
    [
        ("The work begins on 1 June 2020 (the “Start Date”).", "start date:date", ["2020-06-01"]),
        ("It begins a week after 1 June 2020 (the “Start Date”).", "start date:date", []),
        ("Royalty. The Licensee pays at a rate of 4% on all sales.", "royalty:percent", [4]),
        ("“Rate” means 2% plus the rate of the central bank.", "rate:percent", []),
        ("“Rate” means (a) for A, 1% and (b) for B, the bank’s rate.", "rate:percent", []),
        ("“Borrowing” means Elm Bank loans of one day.", "borrower", []),
        ("“Territory” means Norway and Sweden.", "territory", ["Norway and Sweden"]),
        ("This Agreement is governed by Scots law.", "governing law", ["Scots"]),
        ("This Agreement is governed by the laws of the State of ____.", "governing law", []),
    ],
)
def test_value_is_given_only_where_it_is_stated_outright(sentence, field, expected):
    assert values([FILLER, sentence], field) == expected


def test_section_of_its_own_is_no_other_contract():
    opening = (
        "This Agreement is made on 2 May 2020 among Ash Ltd (the “Company”), the firms that join "
        "it pursuant to Section 2.1 (the “Guarantors”), and Elm Bank, N.A., as Collateral Agent."
    )

    assert values([opening, FILLER], "collateral agent") == ["Elm Bank, N.A."]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("“Commitment” means, for each Lender, an amount of $5,000,000.", []),
        ("WHEREAS Ash has requested loans in an aggregate amount of $9,000.", [9000]),
        ("WHEREAS Ash has requested loans in an aggregate amount of $9,000 and $500 more.", []),
    ],
)
def test_amount_of_a_loan_is_the_whole_and_no_share(sentence, expected):
    assert values([FILLER, sentence, *[FILLER] * 240], "total commitment:money") == expected


def test_dates_of_two_tranches_are_a_conflict():
    meaning = "“Maturity Date” means (a) for Loan A, May 1, 2025 and (b) for Loan B, May 1, 2027."

    result = factmine.table(contract([FILLER, meaning]), fields=["maturity date:date"])

    assert [outcome.reason for outcome in result.placeholders] == ["conflict"]


def test_contents_of_a_kit_are_no_list_of_pages():
    kit = ["Contents", html_table(("Screws", "4"), ("Nuts", "4"), ("Washers", "8"))]

    assert values(kit, "washers:number") == [8]


def test_questions_are_answered_in_the_same_way():
    asked = "Who is the borrower? Which law governs the agreement?"

    result = factmine.ask(asked, contract(LOAN), settings=NO_MODELS)

    assert [fact.value for fact in result.facts] == ["Halvard Mills, Inc.", "NEW YORK"]


@pytest.mark.parametrize(
    ("definition", "field", "value"),
    [
        ('"Commencement Date" means 4 May 2031.', "start date:date", "2031-05-04"),
        ('"Revolving Maturity Date" means 9 June 2032.', "maturity date:date", "2032-06-09"),
    ],
    ids=["like-term", "narrower-term"],
)
def test_field_is_read_from_the_definition_that_stands_for_it(definition, field, value):
    opening = "This Agreement is made as of 1 March 2030."
    contract = write("a.md", f"{opening}\n\n## 1. Definitions\n\n{definition}")

    (fact,) = factmine.table(contract, fields=[field]).facts

    assert fact.value == value


def test_party_that_is_only_defined_is_left_open_with_its_definition():
    definition = '"Tenant" means Alder Works LLC. It may assign nothing.'
    contract = write("a.md", f"This Agreement is made today.\n\n## 1. Definitions\n\n{definition}")

    (cell,) = factmine.table(contract, fields=["tenant"]).outcomes

    assert cell.reason == "not_found"
    assert "Alder Works LLC" in cell.evidence[0].quote
