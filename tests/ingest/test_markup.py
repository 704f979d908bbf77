"""XML, ReqIF, reStructuredText, AsciiDoc and LaTeX."""

from pathlib import Path

import pytest

from documents import markdown_of, markdown_table, read, write

pytestmark = pytest.mark.usefixtures("here")

SAMPLES = Path(__file__).parent / "markup_samples"
MASSES = markdown_table(["Part", "Mass"], ["Hook", "4 kg"], ["Drum", "90 kg"])


def sample(suffix):
    return SAMPLES / f"winch.{suffix}"


@pytest.mark.parametrize(
    ("suffix", "sentence", "lines"),
    [
        ("rst", "The winch shall hold 10³ kg, see hook.", range(6, 8)),
        ("adoc", "The winch shall hold 2 t on 4 m², always.", range(5, 7)),
        ("tex", "The winch shall hold 2 t at ≤ 10⁻³ bar and 5 kg, 5 %", range(6, 8)),
        ("xml", "The winch shall hold 4 m².", range(6, 8)),
        ("reqif", "The brake shall close.", range(10, 12)),
    ],
)
def test_sentence_has_no_markup_and_names_its_lines(suffix, sentence, lines):
    document = read(sample(suffix))

    spans = (span for block in document.blocks for span in block.cells or [block.span])
    (span,) = (span for span in spans if document[span] == sentence)
    assert [place.numbers for place in document.locate(span)] == [lines]
    assert "# Winch" in markdown_of(sample(suffix))
    assert "comment" not in document.text


@pytest.mark.parametrize("suffix", ["rst", "adoc", "tex"])
def test_table_is_a_table_and_an_included_file_is_only_counted(suffix):
    for name in ("secret.txt", "secret.tex"):
        write(name, "Hidden words")
    path = write(f"a.{suffix}", sample(suffix).read_bytes())

    assert MASSES in markdown_of(path)
    assert "Hidden" not in read(path).text
    assert ("included files", 1) in read(path).left_out


def test_unknown_directive_and_command_keep_their_words():
    assert "id: W-2\n\nThe brake shall close." in read(sample("rst")).text
    assert "Größe is \\unknown 4 at 40°C." in read(sample("tex")).text


def test_text_that_is_switched_off_is_counted_and_not_read():
    document = read(sample("adoc"))

    assert "fly" not in document.text
    assert ("conditional text", 1) in document.left_out


def test_xml_records_are_rows_and_a_value_has_its_name_and_unit():
    text = markdown_of(sample("xml"))

    assert "mass: 480 kg" in text
    assert (
        markdown_table(["id", "text", "priority"], ["W-1", "The hook shall turn.", "High"]) in text
    )


def test_reqif_objects_are_rows_in_the_order_of_the_hierarchy():
    assert markdown_table(
        ["ID", "Text", "Priority"],
        ["W-1", "The hook shall turn.", "High"],
        ["W-2", "The brake shall ~~not~~ close.", "Low"],
    ) in markdown_of(sample("reqif"))


def test_reqif_that_lacks_a_listed_object_is_a_gap():
    (gap,) = read(
        write("a.reqif", sample("reqif").read_text("utf-8").replace(">W-2<", ">W-9<"))
    ).gaps

    assert "does not hold" in gap.cause


def test_xml_entity_opens_no_other_file():
    entity = f'<!ENTITY e SYSTEM "{write("secret.txt", "Hidden words").absolute().as_uri()}">'

    document = read(write("a.xml", f"<!DOCTYPE a [{entity}]><a>&e;</a>"))

    assert document.gaps and "Hidden" not in document.text


def doubling(first, step):
    names = [f"x{letter * count}" for letter in "ab" for count in range(1, 21)]
    steps = (step.format(new, old) for new, old in zip(names[1:], names, strict=False))
    return first.format(names[0], "words " * 2000) + "".join(steps), names[-1]


@pytest.mark.parametrize(
    ("name", "first", "step", "whole"),
    [
        (
            "a.xml",
            '<!ENTITY {} "{}">',
            '<!ENTITY {0} "&{1};&{1};">',
            "<!DOCTYPE a [{}]><a>&{};</a>",
        ),
        ("a.adoc", ":{}: {}\n", ":{0}: {{{1}}}{{{1}}}\n", "{}\n{{{}}}"),
        ("a.tex", "\\def\\{}{{{}}}", "\\def\\{0}{{\\{1}\\{1}}}", "{}\\{}"),
    ],
)
def test_definitions_that_multiply_are_refused(name, first, step, whole):
    document = read(write(name, whole.format(*doubling(first, step))))

    assert document.gaps and not document.text
