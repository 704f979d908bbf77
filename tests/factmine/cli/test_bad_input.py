import json
import os

import pymupdf
import pytest

from documents import docx_of, pdf_of, write

pytestmark = pytest.mark.usefixtures("here")


def test_each_bad_file_is_a_named_gap_and_the_rest_is_mined(cli):
    write("in/good.txt", "The pump shall run.")
    write("in/empty.pdf", b"")
    write("in/cut.docx", docx_of("whole.docx", "It shall run.").read_bytes()[:5000])
    pdf_of("in/locked.pdf", "It shall run.", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")
    write("in/word.pdf", docx_of("whole.docx", "It shall run.").read_bytes())
    pdf_of("in/pdf.docx", "It shall run.")
    write("in/drawing.dwg", b"AC1027")
    write("in/binary.txt", bytes(range(256)) * 8)

    result = json.loads(cli("requirements", "in", "--format", "json", status=3).stdout)

    assert [fact["claim"] for fact in result["facts"]] == ["The pump shall run."]
    causes = {gap["source"]: gap["cause"] for gap in result["coverage"]["gaps"] if gap["remedy"]}
    expected = {
        "in/binary.txt": "not plain text",
        "in/cut.docx": "cut short",
        "in/drawing.dwg": "unsupported type",
        "in/empty.pdf": "is empty",
        "in/locked.pdf": "needs a password",
        "in/pdf.docx": "holds PDF content",
        "in/word.pdf": "holds DOCX content",
    }
    assert causes.keys() == expected.keys()
    assert all(words in causes[source] for source, words in expected.items()), causes


def test_lock_files_system_files_and_link_loops_are_passed_over(cli, here):
    for name in ("spec.txt", "~$spec.docx", ".DS_Store", "Thumbs.db", ".~lock.spec.odt#"):
        write(f"in/{name}", "The pump shall run.")
    (here / "in/loop").symlink_to(here / "in")
    (here / "in/self").symlink_to("self")

    result = json.loads(cli("requirements", "in", "-f", "json").stdout)

    assert [file["source"] for file in result["coverage"]["files"]] == ["in/spec.txt"]
    assert [fact["claim"] for fact in result["facts"]] == ["The pump shall run."]


@pytest.mark.posix("a named pipe")
def test_pipe_is_a_gap_and_is_not_waited_for(cli):
    os.mkfifo("pipe.txt")

    assert "not a regular file" in cli("requirements", "pipe.txt", status=3).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("requirements nowhere", 1, "nowhere: no such file"),
        ("requirements hollow", 1, "no files there"),
        ("requirements a.txt --pages 9-1", 2, "--pages"),
        ("requirements a.txt --model smol", 2, "PROVIDER/NAME"),
        ("requirements a.txt --dry-run", 2, "need --model"),
        ("requirements a.txt -o a.xyz", 2, "cannot write"),
        ("requirements a.txt -o a.txt", 2, "would be overwritten"),
        ("convert .", 2, "-o DIR"),
        ("show a.txt", 2, "not an evidence path"),
        ("show a.txt:99", 1, "no text there"),
        ("search ?! a.txt", 2, "no word"),
    ],
)
def test_mistake_is_told_with_its_remedy(arguments, status, words, cli, here):
    write("a.txt", "The pump shall run.")
    (here / "hollow").mkdir()

    done = cli(*arguments.split(), status=status)

    assert (words in done.stderr, done.stdout) == (True, ""), done.stderr
