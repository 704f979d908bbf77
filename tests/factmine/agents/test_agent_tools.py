"""The MCP tools, and searching a repository."""

import json
import re
from pathlib import Path

import pymupdf
import pytest

from documents import write
from mcp_client import served
from support.command import attempt, result

pytestmark = pytest.mark.usefixtures("here")


def test_count_by_field_sees_every_element_of_a_list():
    row = {"pool": {"members": [{"health": "fine"}, {"health": "down"}]}}
    write("root/status.jsonl", (json.dumps(row) + "\n") * 40)
    with served("root") as call:
        reply = call("count", path="status.jsonl", field="pool.members.health")
    assert "down" in reply, reply


def test_lines_that_were_left_out_of_a_reply_do_not_count_as_read():
    write("root/mill.log", "".join(f"sack {n} was weighed and sealed\n" for n in range(1, 3001)))
    with served("root") as call:
        shown = call("read", evidence_path="mill.log:1-3000")
        standing = call("unsearched_ranges", path="mill.log")
    assert "sack 1 " in shown
    assert "sack 3000 " not in shown
    assert not re.search(r"\bread: 1-3,?000", standing), standing


def test_count_in_a_pdf_is_not_a_count_of_paragraphs_in_disguise():
    lines = [
        "The keeper MUST lock the outer gate at dusk and note the hour in the book, and the",
        "keeper MUST NOT lend the key to any visitor, whatever reason is offered, and the",
        "keeper MUST NOT leave the lamp burning after the last boat has passed the weir.",
    ]
    Path("root").mkdir()
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 100), "\n".join(lines), fontsize=11)
        pdf.save("root/lock.pdf")
    with served("root") as call:
        reply = call("count", path="lock.pdf", pattern=r"\b(MUST NOT|MUST)\b")
    assert re.search(r"\b2\s+MUST NOT", reply), reply


def test_plain_text_in_a_repository_is_searched_whatever_its_suffix():
    write("repo/app.py", "KILN_LIMIT = 900\n")
    write("repo/docs/settings.rst", "Settings\n========\n\nKILN_LIMIT caps the firing heat.\n")
    write("repo/Makefile", "fire:\n\tKILN_LIMIT=950 python app.py\n")
    found = result("search", "--literal", "KILN_LIMIT", "repo")
    sources = {Path(passage["source"]).name for passage in found["passages"]}
    assert sources == {"app.py", "settings.rst", "Makefile"}


def test_hidden_files_are_searched_or_said_to_be_left_out():
    write("repo/app.py", "print('ready')\n")
    write("repo/.github/workflows/release.yml", "steps:\n  - run: upload --channel nightly\n")
    done = attempt("search", "--literal", "nightly", "repo")
    assert re.search(r"release\.yml|hidden|\.github", done.stdout + done.stderr), done.stdout
