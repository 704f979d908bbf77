import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import pymupdf
import pytest
from typer.main import get_command

from documents import SAMPLES, docx_of, pdf_of, write
from factmine.cli.app import app

pytestmark = pytest.mark.usefixtures("here")
HOSTILE = "=cmd() [bold]<b>x</b>[/bold] \x1b[31m| shall run."


def test_json_keeps_the_public_contract(cli):
    pdf_of("specs/pump.pdf", "", "PMP-01 The pump shall deliver 40 bar.")

    result = json.loads(cli("requirements", "specs", "--format", "json").stdout)

    assert result["format_version"] == 1
    assert (
        result["facts"][0].items()
        >= {
            "claim": "The pump shall deliver 40 bar.",
            "evidence_path": "specs/pump.pdf#page=2",
            "confidence": "verified",
            "source": "specs/pump.pdf",
            "quote": "The pump shall deliver 40 bar.",
            "section": None,
            "label": "PMP-01",
        }.items()
    )
    assert (result["coverage"]["complete"], result["coverage"]["gaps"]) == (True, [])


@pytest.mark.parametrize("format", ["table", "json", "jsonl", "markdown", "csv"])
def test_every_format_ends_with_coverage_and_holds_no_escape(format, cli):
    write("in/a.txt", HOSTILE)
    write("in/empty.pdf", "")

    output = cli("requirements", "in", "--format", format, status=3).stdout

    assert output.index("shall run") < output.index("in/empty.pdf")
    assert "\x1b" not in output


def test_markup_in_a_document_stays_text(cli):
    write("a.txt", HOSTILE)

    rows = list(csv.DictReader(io.StringIO(cli("requirements", "a.txt", "-f", "csv").stdout)))

    assert rows[0]["claim"].startswith("'=cmd()")
    assert "[bold]<b>x</b>[/bold]" in cli("requirements", "a.txt").stdout
    assert r"\<b>x\</b>" in cli("requirements", "a.txt", "-f", "md").stdout


def test_output_suffix_picks_the_format(cli):
    done = cli("requirements", write("a.txt", "It shall run."), "-o", "out/facts.jsonl")

    lines = Path("out/facts.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["kind"] for line in lines] == ["fact", "coverage"]
    assert done.stdout == ""


def test_convert_mirrors_a_folder_and_prints_one_file(cli):
    pdf_of("in/sub/a.pdf", "It shall run.")

    cli("convert", "in", "-o", "out")

    text, _, mark = Path("out/sub/a.pdf.md").read_text("utf-8").partition("\n<!-- factmine-copy ")
    assert (text, len(mark)) == (
        "<!-- page 1 -->\n\nIt shall run.\n",
        len("0123456789abcdef -->\n"),
    )
    assert cli("convert", "in/sub/a.pdf").stdout == "<!-- page 1 -->\n\nIt shall run.\n"


def test_size_counts_without_converting(cli, private_cache):
    size = json.loads(cli("size", SAMPLES / "rev-b", "-f", "json").stdout)

    assert (size["files"], size["pages"], size["scanned_pages"]) == (5, 3, 1)
    assert size["largest"][0]["bytes"] == max(
        p.stat().st_size for p in (SAMPLES / "rev-b").iterdir()
    )
    assert list(private_cache.iterdir()) == []


@pytest.mark.parametrize("name", ["bays.docx", "bays.xlsx", "bays.pdf"])
def test_size_does_not_call_a_long_office_file_small_enough_to_read_directly(name, cli):
    def plan(count):
        lines = [f"Bay {n} shall be swept and kept clear." for n in range(count)]
        if name.endswith("xlsx"):
            book = openpyxl.Workbook()
            for line in lines:
                book.active.append([line])
            book.save(name)
        elif name.endswith("pdf"):
            pdf = pymupdf.open()
            for start in range(0, count, 50):
                pdf.new_page().insert_text((72, 72), lines[start : start + 50])
            pdf.save(name, deflate=True)
        else:
            docx_of(name, *lines)
        assert Path(name).stat().st_size < 256 * 1024
        return json.loads(cli("size", name, "-f", "json").stdout)["plan"]

    assert "read directly" in plan(50)
    assert "read directly" not in plan(6000)


def test_every_command_has_an_example_and_a_place_in_the_manual():
    manual = "".join(path.read_text("utf-8") for path in (SAMPLES.parents[1] / "docs").glob("*.md"))

    for name, command in get_command(app).commands.items():
        assert f"Example: factmine {name}" in command.help
        assert f"factmine {name}" in manual


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "factmine", "table", "--help"]

    loaded = {
        line.rpartition(" ")[2]
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }

    assert "typer" in loaded
    assert loaded.isdisjoint({"factmine.results", "pymupdf", "numpy", "rich"})


def test_shell_completes_commands(cli, monkeypatch):
    for name, value in {
        "_FACTMINE_COMPLETE": "complete_bash",
        "COMP_WORDS": "factmine req",
        "COMP_CWORD": "1",
    }.items():
        monkeypatch.setenv(name, value)

    assert cli().stdout.split() == ["requirements"]


def test_settings_file_gives_defaults_but_can_send_nothing_anywhere(cli):
    write("a.txt", "It shall run.")
    write("factmine.toml", "direct-bytes = 1\nOCR = 'Never'")
    assert "search first" in cli("size", "a.txt").stdout
    assert "read directly" in cli("size", "a.txt", "--direct-bytes", 999).stdout

    write("factmine.toml", "model = 'openai/x'")
    assert (
        "factmine.toml: model is never taken from a file" in cli("size", "a.txt", status=2).stderr
    )


@pytest.mark.posix("a pseudo-terminal")
@pytest.mark.parametrize(("no_color", "is_colored"), [("", True), ("1", False)])
def test_terminal_output_fits_its_width_and_honours_no_color(no_color, is_colored):
    write(
        "a.txt",
        "REQ-1 The pump shall deliver its rated flow whenever the level in the tank is low.",
    )
    ours, theirs = os.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "COLUMNS": "40", "TERM": "xterm"}

    subprocess.run(
        [sys.executable, "-m", "factmine", "requirements", "a.txt"],
        stdout=theirs,
        env=environment,
        check=True,
    )

    shown = os.read(ours, 9999).decode()
    assert ("\x1b[" in shown) == is_colored
    assert max(map(len, re.sub(r"\x1b\[\d+m", "", shown).splitlines())) <= 40


def test_closed_pipe_ends_quietly():
    write("a.txt", "".join(f"Pump {n} shall run.\n\n" for n in range(3000)))
    process = subprocess.Popen(
        [sys.executable, "-m", "factmine", "requirements", "a.txt"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )

    process.stdout.close()

    assert process.stderr.read() == b""


@pytest.mark.needs("tesseract")
def test_doctor_names_what_is_missing(cli):
    told = cli("doctor", "--lang", "eng+xyz", "--local-models", "none").stdout

    assert re.search(
        r"ok +Tesseract.*install xyz.*reader .* is not available.*ok +cache", told, re.S
    )
