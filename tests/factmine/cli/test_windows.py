"""What differs on Windows. `make check-windows` runs these there; elsewhere it is acted out."""

import os
import shlex
import shutil
import tempfile
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pymupdf
import pytest

from documents import SAMPLES, pdf_of, write
from support.command import claims_from

pytestmark = pytest.mark.usefixtures("here")
RULE, OTHER = "The gate shall open.", "The lamp shall glow."


@pytest.mark.processes
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("requirements rev-b", "shall not exceed 42 dB"),
        ("table ../datasheets --field weight:quantity", "kg"),
        ("ask 'What is the weight?' ../datasheets/alder.pdf", "kg"),
        ("check ../offer.md rev-b", "pump-specification.pdf#page=1"),
        ("assess rev-b ../offers/brook.docx", "offers 42 L/s"),
        ("compare rev-a rev-b", "PMP-01"),
        ("conflicts rev-a rev-b", "45 L/s"),
        ("convert rev-b/control-system.docx", "shall"),
        ("search pump rev-b", "pump-specification.pdf"),
        ("size rev-b", "5 files"),
        ("skill", "name: factmine"),
    ],
)
def test_every_job_runs_on_the_sample_project_in_folders_beyond_ascii(
    command, expected, cli, here, monkeypatch
):
    shutil.copytree(SAMPLES.parent, here / "Müller 资料")
    (temporary := here / "临时 Ördner").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.chdir(here / "Müller 资料" / SAMPLES.name)

    assert expected in " ".join(cli(*shlex.split(command)).stdout.split())


@pytest.mark.processes
def test_arguments_are_taken_as_typed(cli, monkeypatch):
    monkeypatch.setenv("WORD", "changed")
    password = "~$WORD%WORD%*"
    pdf_of("Spec B.pdf", OTHER)
    with pymupdf.open(pdf_of("open.pdf", RULE)) as pdf:
        pdf.save("Spec [B].pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=password)

    printed = cli("requirements", "Spec [B].pdf", "--password", password).stdout

    assert (RULE in printed, OTHER in printed) == (True, False)


def test_a_star_that_no_shell_filled_in_finds_its_files(cli):
    write("rev [B]/a.md", RULE), write("rev [B]/b.md", OTHER), write("rev B/c.md", "It shall not.")

    assert claims_from("requirements", "rev [B]/*.md") == [RULE, OTHER]
    assert "*.pdf" in cli("requirements", "*.pdf", status=1).stderr


def test_names_that_windows_refuses_are_written_in_a_form_that_it_takes(cli, monkeypatch):
    monkeypatch.setattr("factmine_ingest.file_names.ON_WINDOWS", True)
    with ZipFile("in.zip", "w") as archive:
        for name in ("Re: gate?.txt", "Re: gate*.txt", "con.txt", "v1./a.txt"):
            archive.writestr(name, f"{name} {RULE}")

    cli("convert", "in.zip", "-o", "out")

    written = {path.name: path.read_text("utf-8") for path in Path("out").rglob("*.md")}
    assert sorted(written) == [
        "%63on.txt.md",
        "Re%3A gate%2A.txt.md",
        "Re%3A gate%3F.txt.md",
        "a.txt.md",
    ]
    assert all(RULE in text for text in written.values())


@pytest.fixture
def hold_open(monkeypatch):
    """Hold a file open as Excel does. Only Windows then refuses to replace the file."""
    held, replace = [], Path.replace

    def refusing(draft, path):
        if any(Path(file.name).resolve() == Path(path).resolve() for file in held):
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", refusing)
    yield lambda name: held.append(Path(name).open("rb"))  # noqa: SIM115
    for file in held:
        file.close()


def test_an_output_that_is_open_in_excel_costs_no_work(cli, hold_open):
    cli("requirements", write("a.md", RULE), "-o", "matrix.xlsx")
    before = Path("matrix.xlsx").read_bytes()
    hold_open("matrix.xlsx")

    told = cli("requirements", write("a.md", OTHER), "-o", "matrix.xlsx", status=1).stderr

    assert "matrix.xlsx: is open in another program" in told
    assert "the result is in matrix (2).xlsx" in " ".join(told.split())
    assert Path("matrix.xlsx").read_bytes() == before
    cells = [
        cell for row in openpyxl.load_workbook("matrix (2).xlsx").active.values for cell in row
    ]
    assert OTHER in cells


def test_one_open_file_does_not_stop_the_others_of_a_folder(cli, hold_open):
    write("in/a.md", RULE)
    cli("convert", "in", "-o", "out")
    write("in/b.md", OTHER)
    hold_open("out/a.md.md")

    cli("convert", "in", "-o", "out", status=1)

    assert sorted(path.name for path in Path("out").iterdir()) == [
        "a.md (2).md",
        "a.md.md",
        "b.md.md",
    ]


@pytest.mark.needs("tesseract")
def test_tesseract_is_told_no_path_beyond_ascii(here, monkeypatch):
    (temporary := here / "临时").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    spy = write(
        "bin/tesseract", f'#!/bin/sh\ntee -a {here}/told | {shutil.which("tesseract")} "$@"'
    )
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", f"{here}/bin{os.pathsep}{os.environ['PATH']}")

    found = claims_from("requirements", SAMPLES / "rev-b/site-conditions-scan.pdf")

    assert any("42 dB" in claim for claim in found)
    assert b"/0\n" in Path("told").read_bytes()
    assert "临时".encode() not in Path("told").read_bytes()
