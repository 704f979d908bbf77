import json
import logging
import subprocess
import sys

import pytest

import factmine
from documents import TESTS, pdf_of, write

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.processes]


@pytest.fixture
def run(monkeypatch):
    """Run the command as `cli` does, but allow a traceback."""
    monkeypatch.setenv("PYTHONPATH", str(TESTS / "faulty"))

    def run(*arguments):
        command = [sys.executable, "-m", "factmine", "requirements", *arguments, "-f", "json"]
        return subprocess.run([*command, "--no-cache"], capture_output=True, encoding="utf-8")

    return run


def test_log_names_each_file_and_page_and_changes_no_result(run):
    pdf_of("a.pdf", "Alpha shall run.", "Beta shall run.")

    quiet, verbose = run("a.pdf"), run("a.pdf", "--verbose")

    assert (quiet.stderr, quiet.stdout) == ("", verbose.stdout)
    for line in ("a.pdf#page=1: read in", "a.pdf#page=2: read in", "a.pdf: pages: 2 examined"):
        assert verbose.stderr.count(line) == 1
    facts = json.loads(quiet.stdout)["facts"]
    assert [fact["claim"] for fact in facts] == ["Alpha shall run.", "Beta shall run."]


def test_traceback_of_an_engine_in_a_worker_is_kept_and_escaped(run):
    write("a.md", "TRIP shall run.")

    quiet, verbose = run("a.md"), run("a.md", "--verbose")

    assert "Traceback" not in quiet.stderr
    assert "a.md: the engine crashed\n    Traceback" in verbose.stderr
    assert "in examine\n" in verbose.stderr
    assert "ValueError: \\x1b[2J\\u202e\\r\n    forged" in verbose.stderr
    assert not {"\x1b", "\u202e"} & set(verbose.stderr)


@pytest.mark.parametrize(
    ("fault", "cause"), [("CRASH", "crashed its reader"), ("HANG", "took over 2 s to read")]
)
def test_worker_that_dies_leaves_its_page_and_its_traceback(fault, cause, run):
    pdf_of("a.pdf", "Alpha shall run.", fault)

    done = run("a.pdf", "--verbose")

    assert f"a.pdf#page=2: {cause}\n    " in done.stderr
    assert "in read_each" in done.stderr
    assert len(json.loads(done.stdout)["facts"]) == 1


@pytest.mark.posix("a control character in a file name")
def test_python_gets_the_log_only_if_it_asks(caplog):
    paths = pdf_of("a.pdf", "Alpha shall run."), write("b\x1b[2J.docx", "PK torn")
    settings = factmine.Settings(cache=False)

    with caplog.at_level(logging.INFO, "factmine"):
        factmine.convert(*paths, settings=settings)
    assert caplog.records == []
    with caplog.at_level(logging.DEBUG, "factmine"):
        factmine.convert(*paths, settings=settings)

    assert ("a.pdf", 1) in [(record.source, record.page) for record in caplog.records]
    assert "Traceback" in caplog.text
    assert not any("\x1b" in message for message in caplog.messages)
