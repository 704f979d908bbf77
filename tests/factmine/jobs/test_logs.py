import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import factmine
from documents import write
from factmine_ingest.bulk.line_file import LineFile
from factmine_ingest.bulk.matching import Pattern
from servers import Reply
from support.planted import write_log, write_transcript

pytestmark = pytest.mark.usefixtures("here")


def lines_of(result):
    return [line for fact in result.facts for line in fact.details["lines"]]


@given(
    st.lists(st.sampled_from([b"", b"a", b"needle", b"\xff a needle\r", b"x" * 90])),
    st.booleans(),
    st.booleans(),
)
def test_hits_and_reads_agree_on_line_numbers(monkeypatch, lines, packed, ends):
    monkeypatch.setattr("factmine_ingest.bulk.line_file._WINDOW", 16)
    content = b"\n".join([*lines, b"end"]) + (b"\n" if ends else b"")
    file = LineFile(
        write("a.log.gz", gzip.compress(content)) if packed else write("a.log", content)
    )
    expected = {n: line for n, line in enumerate(lines, 1) if b"needle" in line}

    assert file.read(expected) == expected
    for pattern in (Pattern("NEEDLE"), Pattern("needle", "literal"), Pattern("ne+dle", "regex")):
        assert {n: line for n, line, _ in pattern.lines(file)} == expected
    assert (file.read(expected), file.count()) == (expected, len(lines) + 1)


def test_search_says_what_was_read_and_what_only_searched(cli):
    write("a.log", "well\n" * 5 + "a" * 5000 + "!\n")

    result = factmine.search("(a+)+!$", "a.log", match="regex")

    assert [p.evidence_path for p in result.passages] == ["a.log:6"]
    assert (result.coverage.files[0].read, result.coverage.files[0].searched_for) == (
        ((6, 6),),
        ("(a+)+!$",),
    )
    assert "no RE2 pattern" in cli("search", "(?<=a)b", "a.log", "--regex", status=2).stderr


@pytest.mark.parametrize(("size", "seed"), [(3000, 1), (40_000, 2)])
def test_needles_are_found_and_nothing_else(size, seed):
    planted = write_log(Path("a.log"), size, seed)

    result = factmine.anomalies("a.log")

    assert sorted(lines_of(result)) == planted
    story = [fact for fact in result.facts if fact.details.get("story") == "sess-9f3a71"]
    assert [(fact.details["step"], fact.claim.split()[5]) for fact in story] == list(
        enumerate(["opened", "was", "exported", "switched", "closed"], 1)
    )


def test_stack_trace_stays_whole():
    routine = "2025-03-01 10:00:00 INFO job finished\n" * 500
    trace = (
        "2025-03-01 10:00:01 ERROR worker died\nTraceback (most recent call last):\n  File"
        " job.py\nKeyError: 'id'\n"
    )

    (fact,) = factmine.anomalies(write("a.log", routine + trace + routine)).facts

    assert (fact.evidence_path, fact.quote) == ("a.log:501-504", trace.strip())


def test_bad_lines_are_gaps_and_the_rest_is_read():
    routine = b"INFO job finished\n" * 500
    write(
        "in/a.log",
        routine + b"\0\0\xff\n" + b"y" * 20_000_000 + b"\n" + routine + b"FATAL reactor melted",
    )
    write("in/b.log.gz", gzip.compress(routine * 100)[:-20])

    result = factmine.anomalies("in")

    assert "FATAL reactor melted" in [fact.claim for fact in result.facts]
    assert [(gap.source, gap.ranges) for gap in result.coverage.gaps] == [
        ("in/a.log", ((502, 502),)),
        ("in/a.log", ((501, 501),)),
        ("in/b.log.gz", ()),
    ]
    assert max(len(fact.quote) for fact in result.facts) < 2000


@pytest.mark.parametrize("style", ["anthropic", "openai"])
def test_every_count_is_exact_whatever_a_model_says(style, mock_model):
    planted = write_transcript(Path("t.jsonl"), 50_000, style)
    mock_model.replies = [
        Reply({"explanation": "It was hasty. This is really blind-edit, seen 999 times."})
    ]

    result = factmine.diagnose("t.jsonl", model=mock_model.settings())

    assert {fact.mode: fact.count for fact in result.facts} == planted
    assert {fact.details["model_explanation"] for fact in result.facts} == {"It was hasty."}
    assert all(fact.details["severity"] and fact.details["suggestion"] for fact in result.facts)


def test_broken_rows_are_gaps_and_a_user_can_add_a_mode():
    planted = write_transcript(path := Path("t.jsonl"), 600, "anthropic")
    write(path, "not json\n[1]\n" + path.read_text("utf-8") + '{"type": "assist')
    modes = write(
        "modes.yaml", "modes:\n- {name: checks-status, pattern: git status, within: command}"
    )

    result = factmine.diagnose(path, modes=modes)

    assert {fact.mode: fact.count for fact in result.facts} == planted | {
        "checks-status": planted["unverified-completion"]
    }
    assert [len(gap.ranges) for gap in result.coverage.gaps] == [2]


def test_file_that_is_no_transcript_is_not_called_faultless():
    assert (
        "no tool call"
        in factmine.diagnose(write("a.jsonl", '{"level": "info"}')).coverage.gaps[0].cause
    )
