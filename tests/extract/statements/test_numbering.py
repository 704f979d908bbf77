import pytest

import factmine
from documents import docx_of, pdf_of, read, write
from factmine_extract.statements.clause_numbers import clauses_of

pytestmark = pytest.mark.usefixtures("here")

OUTLINES = {
    "regulation": """
        CHAPTER II |
        Article 16 | Article 16
        1. Operators shall keep a register. | Article 16(1)
        2. The register shall show: | Article 16(2)
        (a) the owner; | Article 16(2)(a)
        (b) each vessel, with: | Article 16(2)(b)
        (i) its flag; | Article 16(2)(b)(i)
        (ii) its tonnage. | Article 16(2)(b)(ii)
        The register shall be public. | Article 16(2)
        Article 9 applies to it. | Article 16(2)
        2a. It shall be free. | Article 16(2a)
        CHAPTER III |
    """,
    "letter-or-numeral": """
        Section 4. Records | Section 4
        (g) Keep the deeds. | Section 4(g)
        (h) Keep the maps. | Section 4(h)
        (i) Keep the keys. | Section 4(i)
        (j) Keep the seals. | Section 4(j)
    """,
    "construction": """
        PART 1 - GENERAL |
        1.01 SUBMITTALS | 1.01
        A. Submit samples. | 1.01.A
        B. Submit drawings. | 1.01.B
        1. Show joints. | 1.01.B.1
        2. Show trims. | 1.01.B.2
        a. Show corners. | 1.01.B.2.a
        C. Submit data. | 1.01.C
    """,
    "standard": """
        4.5.3 Hinges | 4.5.3
        a. Hinges shall be steel. | 4.5.3a
        2.5 mm pins shall be used. | 4.5.3a
        b. Hinges shall be greased. | 4.5.3b
        5. Each seal shall be tested. | 5
    """,
    "german": """
        § 5 Pflichten des Betreibers | § 5
        (1) Der Betreiber führt ein Buch. | § 5(1)
        (2) Das Buch muss enthalten: | § 5(2)
        1. den Tag, | § 5(2)(1)
        2. den Ort. | § 5(2)(2)
        (3) Es ist aufzubewahren. | § 5(3)
    """,
    "spanish": """
        CLÁUSULA 7.- PLAZO | Cláusula 7
        El plazo será de un año. | Cláusula 7
        7.1.- Prórroga | 7.1
        OCTAVA.- Precio | Octava
        Artículo 3 bis. Garantía | Artículo 3 bis
    """,
    "french": """
        Article premier | Article premier
        Article L. 123-4 | Article L. 123-4
        1° Le titulaire tient un registre. | Article L. 123-4(1)
    """,
}


def cited(path, **options):
    document = read(path, **options)
    clauses = clauses_of(document)
    return [clauses.get(block.span.start, "") for block in document.blocks]


@pytest.mark.parametrize("name", OUTLINES)
def test_each_block_is_cited_as_a_person_would(name):
    rows = [line.split("|") for line in OUTLINES[name].strip().splitlines()]
    path = docx_of("a.docx", *(text.strip() for text, _ in rows))
    assert cited(path) == [clause.strip() for _, clause in rows]


def test_an_id_above_an_item_keeps_the_clause_and_a_title_of_its_rank_ends_it():
    text = "## 5.2 Seals\n\n## SE-0010\n\na. Seals shall hold.\n\n## Contacts\n\nWrite to us."
    assert cited(write("a.md", text)) == ["5.2", "5.2", "5.2a", "", ""]


def test_a_clause_does_not_run_on_over_pages_that_were_not_read():
    pages = ["4.1 Pumps shall be red.", "4.2 Fans shall be blue.", "Ducts shall be grey."]
    result = factmine.requirements(pdf_of("a.pdf", *pages), settings=factmine.Settings(pages="1,3"))
    assert [fact.clause for fact in result.facts] == ["4.1", None]


@pytest.mark.parametrize("unit", ["MW", "GW", "GPa", "GVA"])
def test_a_figure_that_opens_a_sentence_is_no_clause(unit, here):
    sentence = f"2.5 {unit} shall be the least that is offered."

    (fact,) = factmine.requirements(write("a.txt", sentence)).facts

    assert (fact.claim, fact.clause) == (sentence, None)
