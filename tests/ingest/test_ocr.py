import io
import os
import shutil

import numpy
import pymupdf
import pytest
from PIL import Image

import factmine
from documents import add_scan, claims, markdown_of, pdf_of, picture_of, read, save, scan_of
from factmine_ingest import limits
from factmine_ingest.options import Ocr

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.needs("tesseract")]
SENTENCES = [
    "The boiler shall raise 12 tonnes of steam per hour.",
    "The burner shall shut down on loss of flame.",
]
HTML = "".join(f"<p>{sentence}</p>" for sentence in SENTENCES)


@pytest.mark.parametrize("angle", [0, 4, 90, 180, 268])
def test_scan_is_read_at_any_angle(angle):
    assert read(scan_of("a.pdf", HTML, angle=angle, noise=8)).text.split("\n\n") == SENTENCES


@pytest.mark.parametrize("suffix", ["png", "jpg", "TIF"])
def test_picture_files_are_read(suffix):
    picture_of(HTML).save(f"a.{suffix}")

    assert read(f"a.{suffix}").text.split("\n\n") == SENTENCES


@pytest.mark.parametrize("noise", [0, 12, 60])
def test_no_words_are_invented_on_a_blank_or_noisy_page(noise):
    grey = numpy.random.default_rng(1).normal(225, noise, (1500, 1100)).clip(0, 255)

    document = read(save(add_scan(pymupdf.open(), Image.fromarray(grey.astype("uint8"))), "a.pdf"))

    assert document.text == ""


def test_scanned_table_keeps_its_rows():
    html = """<table><tr><th>Circuit</th><th>Rated power</th></tr>
        <tr><td>Compressor</td><td>75 kW</td></tr><tr><td>Dryer</td><td>11 kW</td></tr></table>"""

    assert "| Compressor | 75 kW |\n| Dryer | 11 kW |" in markdown_of(
        scan_of("a.pdf", html, angle=1)
    )


def test_picture_of_text_on_a_digital_page_is_read():
    pdf = pymupdf.open(pdf_of("text.pdf", "The figure below is binding."))
    picture_of(HTML).crop((100, 150, 1100, 400)).save(png := io.BytesIO(), "PNG")
    pdf[0].insert_image((72, 300, 500, 407), stream=png.getvalue())

    assert read(save(pdf, "a.pdf")).text.split("\n\n") == [
        "The figure below is binding.",
        *SENTENCES,
    ]


def test_language_is_chosen_among_those_installed():
    from factmine_ingest.ocr.tesseract import installed_languages

    if "deu" not in installed_languages() and not os.environ.get("CI"):
        pytest.skip("Tesseract's German data is not installed")
    german = "Die Tür muss mit der Feder schließen und das Gehäuse darf nicht größer werden."

    assert read(scan_of("a.pdf", f"<p>{german}</p>")).text == german


def test_missing_language_is_a_gap_that_names_it():
    (gap,) = read(scan_of("a.pdf", HTML), language="zzz").gaps

    assert "zzz language data" in gap.cause


def test_scan_left_unread_is_a_gap():
    (gap,) = read(scan_of("a.pdf", HTML), ocr=Ocr.NEVER).gaps

    assert (gap.numbers, gap.remedy) == ((1,), "run with --ocr auto")


def test_huge_picture_is_refused_before_it_is_decoded(monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1_000_000)
    picture_of(HTML).save("a.png")

    assert "megapixels" in read("a.png").gaps[0].cause


def test_fact_from_a_scan_is_supported_and_its_numbers_read_twice():
    result = factmine.requirements(scan_of("a.pdf", HTML, angle=2))

    assert claims(result) == SENTENCES
    assert {fact.confidence for fact in result.facts} == {"supported"}
    assert "a second engine read the same numbers" in result.facts[0].why
    assert result.coverage.files[0].read_by_ocr == 1


def test_number_that_the_engines_read_differently_is_uncertain(here, monkeypatch):
    wrapper = here / "bin" / "tesseract"
    wrapper.parent.mkdir()
    wrapper.write_text(
        f'#!/bin/sh\n{shutil.which("tesseract")} "$@" || exit\n'
        '[ -f "$2.tsv" ] && sed -i.old "s/\t12$/\t72/" "$2.tsv"\nexit 0\n'
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}")

    misread, plain = factmine.requirements(scan_of("a.pdf", HTML)).facts

    assert "72 tonnes" in misread.claim
    assert (misread.confidence, plain.confidence) == ("uncertain", "supported")


def test_without_tesseract_the_built_in_engine_reads_the_page(monkeypatch):
    monkeypatch.setenv("PATH", "")

    assert claims(factmine.requirements(scan_of("a.pdf", HTML, angle=1))) == SENTENCES
