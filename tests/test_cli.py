import csv
import io
import json
from pathlib import Path

import pytest

from documents import SAMPLES, pdf_of, write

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

    lines = Path("out/facts.jsonl").read_text().splitlines()
    assert [json.loads(line)["kind"] for line in lines] == ["fact", "coverage"]
    assert done.stdout == ""


def test_convert_mirrors_a_folder_and_prints_one_file(cli):
    pdf_of("in/sub/a.pdf", "It shall run.")

    cli("convert", "in", "-o", "out")

    assert Path("out/sub/a.pdf.md").read_text() == "<!-- page 1 -->\n\nIt shall run.\n"
    assert cli("convert", "in/sub/a.pdf").stdout == "<!-- page 1 -->\n\nIt shall run.\n"


def test_size_counts_without_converting(cli, private_cache):
    size = json.loads(cli("size", SAMPLES / "rev-b", "-f", "json").stdout)

    assert (size["files"], size["pages"], size["scanned_pages"]) == (5, 3, 1)
    assert size["largest"][0]["bytes"] == max(
        p.stat().st_size for p in (SAMPLES / "rev-b").iterdir()
    )
    assert list(private_cache.iterdir()) == []
