from pathlib import Path

import pytest

import factmine
from documents import markdown_of, read, write

pytestmark = pytest.mark.usefixtures("here")
TABLE = "| Tag | Duty |\n| --- | --- |\n| P-1 | It shall lift 5 µm, or more. |\n| P-2 | Spare |\n"


@pytest.mark.parametrize(
    "content",
    [
        'Tag,Duty\nP-1,"It shall lift 5 µm, or more."\nP-2,Spare\n'.encode(),
        "Tag;Duty\r\nP-1;It shall lift 5 µm, or more.\r\n;\r\nP-2;Spare".encode("cp1252"),
        "Tag\tDuty\nP-1\tIt shall lift 5 µm, or more.\n\nP-2\tSpare\n".encode("utf-16"),
        "sep=;\nTag;Duty\nP-1;It shall lift 5 µm, or more.\nP-2;Spare\n".encode("utf-8-sig"),
    ],
    ids=["plain", "semicolons", "excel-unicode", "excel-hint"],
)
def test_csv_reads_the_same_however_it_was_saved(content):
    assert markdown_of(write("a.csv", content)) == TABLE


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Urządzenie będzie zasilane napięciem 400 V, a ciśnienie wynosi 4 bar."),
        ("cp1250", "Čerpadlo musí být dodáno včetně příslušenství."),
        ("cp1254", "Yüklenici pompayı çalışır durumda ve ölçülmüş olarak teslim edecektir."),
        ("cp949", "펌프는 40 bar 의 압력을 공급해야 한다."),
        ("cp1252", "Flow 40 m³/h, at 20 °C, over 3 m²"),
        ("cp1252", "Größe 5 µm, Förderhöhe 3 m, Kühlung 40 m³/h, 50 m³/h, 60 m³/h"),
        ("cp1252", "Débit réglé à 40 m³/h; matériel livré et contrôlé."),
        ("cp1252", "El diseño de la señal será válido según 5 m³/h."),
    ],
)
def test_code_page_gives_the_letters_that_were_typed(encoding, text):
    assert read(write("a.txt", text.encode(encoding))).text == text


def test_title_above_a_csv_header_is_a_paragraph():
    path = write("a.csv", 'Pumps,\n,\nTag,Duty\nP-1,"It shall lift 5 µm, or more."\nP-2,Spare\n')

    assert markdown_of(path) == "Pumps\n\n" + TABLE


def test_html_gives_what_a_browser_shows():
    html = """<html><head><style>p {}</style></head><body><h2>Duty</h2>
        <p>Below 10<sup>-7</sup> for <del>5</del> 8 h.</p><p hidden>It shall be free.</p>
        <ol type="a" start="2"><li>Start.</li></ol><script>alert(1)</script></body></html>"""

    assert (
        markdown_of(write("a.html", html))
        == "## Duty\n\nBelow 10⁻⁷ for ~~5~~ 8 h.\n\n- b. Start.\n"
    )


def test_markdown_is_cited_by_line_and_struck_text_is_not_mined():
    text = "# API\n\nThe server **shall** return\n<token> once.\n\n~~It shall log.~~\n"

    (fact,) = factmine.requirements(write("a.md", text)).facts

    assert (fact.claim, fact.evidence_path) == ("The server shall return <token> once.", "a.md:3-4")


def test_wrapped_plain_text_is_joined_and_its_running_footer_dropped():
    page = "The meter shall record the energy drawn in each interval and shall\n\n"
    footer = "Meter spec   [Page {}]\n\f\n"
    text = page + footer.format(1) + "keep the readings.\n\n" + footer.format(2)

    assert read(write("a.txt", text)).text == (
        "The meter shall record the energy drawn in each interval and shall keep the readings."
    )


def test_page_is_read_in_the_encoding_that_it_declares():
    Path("a.html").write_bytes('<meta charset="koi8-r"><p>Насос</p>'.encode("koi8-r"))

    document = read("a.html")

    assert (document.text, document.is_encoding_guessed) == ("Насос", False)
