import json
import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import factmine
from documents import pdf_of, write
from factmine.jobs.tool_replies import page
from factmine.jobs.tools import Toolbox
from factmine.settings import Settings

pytestmark = pytest.mark.usefixtures("here")
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 7, "up", "größer"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=8,
)
EACH = 'def each: if type == "array" then .[] | each else . end;'


@pytest.fixture
def tools():
    return Toolbox(Settings(cache=False))


def output(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8").stdout.splitlines()


def groups_of(reply):
    return {name: int(count) for count, name in (line.split("\t") for line in reply.lines)}


def cursor_of(text):
    return int(found[1]) if (found := re.search(r"cursor=(\d+)\]$", text)) else None


@pytest.mark.needs("jq")
@settings(max_examples=25)
@given(st.lists(st.lists(st.fixed_dictionaries({"b": VALUES}) | VALUES), min_size=1, max_size=5))
def test_values_of_a_field_are_those_that_jq_finds(tools, rows):
    write("a.jsonl", "".join(json.dumps({"a": row}) + "\n" for row in rows))
    found = output("jq", "-c", f"{EACH} .a | each | objects | .b | each | values", "a.jsonl")
    values = map(json.loads, found)
    names = (
        v if isinstance(v, str) else json.dumps(v, ensure_ascii=False, sort_keys=True)
        for v in values
    )

    reply = tools.count("a.jsonl", field="a.b")

    assert {k: n for k, n in groups_of(reply).items() if k[0] != "("} == Counter(names)
    assert reply.head[0].startswith(f"{len(found)} value")


@pytest.mark.needs("rg")
@settings(max_examples=40)
@given(
    st.lists(st.text("abé1 ", max_size=20), min_size=1, max_size=12),
    st.sampled_from(["(ab|a)", "(aa)", "([0-9]+)", "^(.)", "(é+b?)", "([ab])$", "(a.b)"]),
)
def test_matches_and_lines_are_those_that_ripgrep_finds(tools, lines, pattern):
    write("a.log", "started\n" + "\n".join(lines))
    matches, matching = (output("rg", "--no-config", f, pattern, "a.log") for f in ("-o", "-N"))

    reply = tools.count("a.log", pattern)

    assert groups_of(reply) == Counter(matches)
    assert re.findall(r"\d+", reply.head[0]) == [str(len(matches)), str(len(matching))]


def test_every_match_in_a_paragraph_counts(tools):
    pdf_of("a.pdf", "A client MAY retry, MAY wait, and SHOULD log it.")

    reply = tools.count("a.pdf", "(MAY|SHOULD)")

    assert groups_of(reply) == {"MAY": 2, "SHOULD": 1}
    assert reply.head[0].startswith("3 matches in 1 paragraph")


def test_dotted_keys_are_found_and_long_values_stay_apart(tools):
    rows = [{"log.text": "x" * 300 + "a"}, {"log": {"text": "x" * 300 + "b"}}, {"log": []}, {}]
    write("a.jsonl", "\n".join([*map(json.dumps, rows), "{"]))

    reply = tools.count("a.jsonl", field="log.text")

    assert list(groups_of(reply).values()) == [1] * 5
    assert reply.head[0].startswith("2 values of log.text in 5 lines")
    assert tools.count("a.jsonl", "$").head == ["5 matches in 5 lines."]


@pytest.mark.parametrize("name", ["a.log", "a.md"])
def test_only_lines_that_were_delivered_are_read(tools, name):
    write(name, "".join(f"Crate {n} left the yard.\n\n" for n in range(1, 1000, 2)))

    first = page(tools.read(f"{name}:1-999"))
    ((start, end),) = tools.account(name).file.read
    assert start == 1 and end - int(re.findall(r"Crate (\d+)", first)[-1]) in (0, 1)

    page(tools.read(f"{name}:1-999"), only="crate 901 ")
    assert tools.account(name).file.read[1][0] == 901


def test_long_line_is_read_only_with_all_of_its_pieces(tools):
    write("a.log", "word " * 2500)

    second = cursor_of(page(tools.read("a.log:1")))
    third = cursor_of(page(tools.read("a.log:1"), second))
    assert "read: none" in page(tools.unsearched_ranges())

    assert cursor_of(page(tools.read("a.log:1"), third)) is None
    assert "read: 1-1" in page(tools.unsearched_ranges())


@pytest.mark.parametrize(("total", "parts", "expected"), [(9001, None, 3), (50, 7, 7), (2, 5, 2)])
def test_outline_of_a_log_has_each_line_in_one_range(tools, total, parts, expected):
    write("a.log", "the pump is on\n" * total)

    ranges = re.findall(r"a\.log:(\d+)-(\d+)", page(tools.outline("a.log", parts)))

    assert len(ranges) == expected
    assert [n for a, b in ranges for n in range(int(a), int(b) + 1)] == [*range(1, total + 1)]
    assert "neither read nor searched" in page(tools.unsearched_ranges())


def test_hidden_folders_are_counted_unless_they_are_named(tools):
    for name in ("a.py", ".ci/b.py", ".env", ".git/config", ".DS_Store"):
        write(name, "port = 80\n")

    def left_out(*paths):
        return factmine.search("port", *paths, match="literal").coverage.unread_parts

    assert left_out(".") == {"hidden folders": 1, "hidden files": 1}
    assert left_out(".", Path(".ci")) == {"hidden files": 1}
    for reply in (tools.count(pattern="port"), tools.size(), tools.unsearched_ranges()):
        assert ": .ci, .env\n" in page(reply)
