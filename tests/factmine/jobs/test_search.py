import pytest
from hypothesis import given
from hypothesis import strategies as st

import factmine
from documents import SAMPLES, claims, read, write
from factmine_extract.statements.chunks import split_chunks

pytestmark = pytest.mark.usefixtures("here")
SPECIFICATION = SAMPLES / "rev-a" / "pump-specification.pdf"
SENTENCE = st.integers(1, 30).map(lambda words: "It holds approx. 4.5 " + "more " * words + "bar.")


@given(
    st.lists(st.lists(SENTENCE, min_size=1, max_size=5), min_size=1, max_size=5),
    st.integers(20, 400),
)
def test_chunks_hold_every_sentence_whole_under_its_heading(sections, size):
    text = "".join(f"# Part {n}\n\n{' '.join(body)}\n\n" for n, body in enumerate(sections))
    document = read(write("a.md", text))

    chunks = split_chunks(document, size)

    for n, body in enumerate(sections):
        texts = [document[chunk.span] for chunk in chunks if chunk.headings == (f"Part {n}",)]
        assert " ".join(texts).split() == f"Part {n} {' '.join(body)}".split()
        assert all(text.endswith(("bar.", f"Part {n}")) for text in texts)


@pytest.mark.parametrize(("query", "page"), [("casings tested", 1), ("PMP-07", 2)])
def test_search_puts_the_best_passage_first(query, page):
    best = factmine.search(query, SPECIFICATION).passages[0]

    assert best.evidence_path == f"{SPECIFICATION.as_posix()}#page={page}"


def test_search_with_no_match_is_empty():
    assert factmine.search('zeppelin" OR *', SPECIFICATION).passages == ()
    assert factmine.search("pump", SPECIFICATION).passages


def test_about_narrows_and_says_what_it_filtered_out():
    result = factmine.requirements(SPECIFICATION, about="impellers")

    assert claims(result) == ["The impeller should be made of duplex stainless steel."]
    assert result.coverage.files[0].states == {"examined": 1, "filtered_out": 1}


def test_nothing_is_called_not_stated_where_text_was_filtered_out():
    result = factmine.requirements(SPECIFICATION, about="zeppelin")

    assert [p.reason for p in result.placeholders] == ["not_examined"]


def test_every_evidence_path_shows_its_quote():
    facts = factmine.requirements(SAMPLES / "rev-b").facts

    assert any("42 dB" in fact.quote for fact in facts)
    for fact in {fact.evidence_path: fact for fact in facts}.values():
        assert any(fact.quote in p.text for p in factmine.show(fact.evidence_path).passages)
