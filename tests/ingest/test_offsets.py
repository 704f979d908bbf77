"""Whatever text a reader hands over, spans and locators point at it."""

import re

from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from factmine_ingest.builder import Builder
from factmine_ingest.characters import clean
from factmine_ingest.document import Kind, Span
from factmine_ingest.locators import Lines, Unit, evidence_path, parse_evidence_path
from factmine_ingest.markdown_writer import to_markdown

TEXT = st.text(" \t\nab1é\u00adﬁ\x1b|*_`#<>[]()~&;\\-+!:", max_size=14)
PIECES = st.lists(TEXT, min_size=1, max_size=4)


def build(paragraphs, rows=()):
    builder, sources = Builder(), []

    def placed(texts):
        sources.extend(texts)
        first = len(sources) - len(texts) + 1
        return [(text, Lines(n, n)) for n, text in enumerate(texts, start=first)]

    for texts in paragraphs:
        builder.add(Kind.PARAGRAPH, placed(texts))
    builder.add_table([[placed(cell) for cell in row] for row in rows])
    return builder.finish(Unit.LINE, len(sources)), sources


def visible(text):
    return "".join(clean(text).split())


@given(st.lists(PIECES, max_size=4), st.lists(st.lists(PIECES, min_size=2, max_size=3), max_size=3))
def test_each_character_is_kept_and_located_where_it_came_from(paragraphs, rows):
    document, sources = build(paragraphs, rows)

    located = document.located(Span(0, len(document.text)))

    assert {place.number: visible(document[span]) for span, place in located} == {
        number: visible(text) for number, text in enumerate(sources, start=1) if visible(text)
    }
    assert "\n\n".join(document[block.span] for block in document.blocks) == document.text
    assert all(block.span.contains(cell) for block in document.blocks for cell in block.cells)


@given(st.lists(PIECES, min_size=1, max_size=3), st.lists(st.tuples(PIECES, PIECES), max_size=2))
def test_document_text_stays_text_in_markdown(paragraphs, rows):
    document, _ = build(paragraphs, rows)

    rendered = MarkdownIt().enable(["table", "strikethrough"]).render(to_markdown(document))

    assert re.fullmatch(r"([^<]|</?(p|br|table|thead|tbody|tr|th|td)>)*", rendered)
    assert visible(html.fromstring(f"<div>{rendered}</div>").text_content()) == visible(
        document.text
    )


@given(st.text("ab#:!. 1", min_size=1), st.integers(1, 99), st.integers(0, 9))
def test_evidence_path_reads_back(name, first, more):
    place = Lines(first, first + more)

    citation = parse_evidence_path(evidence_path(name + ".txt", [place]))

    assert (citation.source, citation.numbers) == (name + ".txt", place.numbers)
