import io
import os
import shutil

import numpy
import pymupdf
import pytest
from PIL import Image, ImageOps

import factmine
from documents import add_scan, claims, markdown_of, pdf_of, picture_of, read, save, scan_of
from factmine_ingest import limits
from factmine_ingest.markdown_writer import to_markdown
from factmine_ingest.ocr.installation import tesseract_fingerprint
from factmine_ingest.read_options import Ocr, ReadOptions
from factmine_ingest.readers.pdf.pdf_reader import plan, read_pages

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.needs("tesseract")]
SENTENCES = [
    "The boiler shall raise 12 tonnes of steam per hour.",
    "The burner shall shut down on loss of flame.",
]
HTML = "".join(f"<p>{sentence}</p>" for sentence in SENTENCES)


@pytest.fixture
def wrap_tesseract(here, monkeypatch):
    """Put a script in Tesseract's place. `$REAL` is the program, and `calls` lists each run."""

    def wrap(script='exec $REAL "$@"'):
        wrapper, calls = here / "bin" / "tesseract", here / "calls"
        wrapper.parent.mkdir()
        calls.touch()
        wrapper.write_text(
            f"#!/bin/sh\nREAL={shutil.which('tesseract')}\nHERE={here}\n"
            f'echo "$@" >> {calls}\n{script}\n'
        )
        wrapper.chmod(0o755)
        monkeypatch.setenv("PATH", f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}")
        return calls

    return wrap


def with_figures(*figures):
    """Write a PDF with a page of digital text for each figure."""
    pdf = pymupdf.open()
    for number, figure in enumerate(figures):
        page = pdf.new_page()
        page.insert_text((72, 200), f"Figure {number} is binding.")
        figure.save(png := io.BytesIO(), "PNG")
        page.insert_image((72, 300, 500, 560), stream=png.getvalue())
    return save(pdf, "a.pdf")


def diagram(*labels, angle=0):
    """Draw small print in boxes, and between dashed lines."""
    page = pymupdf.open().new_page(width=420, height=250)
    for number, label in enumerate(labels):
        top = 20 + 55 * number
        page.draw_rect((30, top, 390, top + 26))
        page.insert_text((40, top + 17), label)
        page.draw_line((30, top + 34), (390, top + 34), dashes="[2 2] 0")
    page.draw_line((12, 0), (12, 250), dashes="[6 5] 0")
    pixmap = page.get_pixmap(dpi=110, colorspace="gray")
    return Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples).rotate(
        angle, expand=True
    )


LABELS = ["Store the coolant at -40 degrees", "Open the valve within 2.5 seconds", "Drain tank 7"]


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_labels_of_a_diagram_are_read_whole_and_its_lines_are_not(angle):
    text = read(with_figures(diagram(*LABELS, angle=angle))).text

    assert sorted(text.split()) == sorted(" ".join(["Figure 0 is binding.", *LABELS]).split())


def test_large_lone_word_in_a_figure_is_no_heading():
    figure = diagram(*LABELS)
    logo = picture_of('<p style="font-size: 30px">Hydra</p>')
    figure.paste(logo.crop(ImageOps.invert(logo.convert("L")).getbbox()), (60, 290))

    assert "Hydra" in markdown_of(with_figures(figure)).split("\n")


def test_many_figures_are_shared_among_the_workers_and_read_the_same():
    labels = [f"Drain the tank of pump {number} before the winter" for number in range(10, 19)]
    path = with_figures(*map(diagram, labels))
    planned = plan(path, ReadOptions())
    alone = planned.document(read_pages(path, ReadOptions(), planned.ranges[0], {}))

    (shared,) = factmine.convert(path).documents

    assert len(planned.ahead) == 2
    assert all(label in alone.text for label in labels)
    assert shared.markdown == to_markdown(alone)


def test_repeated_figure_is_not_shared_out():
    assert plan(with_figures(*[diagram(*LABELS)] * 9), ReadOptions()).ahead == []


@pytest.mark.processes
def test_figures_of_one_file_share_one_tesseract(wrap_tesseract):
    calls = wrap_tesseract()

    text = read(with_figures(diagram(*LABELS[:2]), diagram(*LABELS[1:]))).text

    assert [text.count(label) for label in LABELS] == [1, 2, 1]
    assert calls.read_text("utf-8").count("--psm") == 1


@pytest.mark.processes
def test_repeated_figure_is_read_once(wrap_tesseract, here):
    wrap_tesseract('case "$*" in *psm*) tee -a "$HERE/images" | $REAL "$@";; *) $REAL "$@";; esac')
    read(with_figures(diagram(*LABELS)))
    once = (here / "images").read_text("utf-8").count("\n")

    text = read(with_figures(*[diagram(*LABELS)] * 3)).text

    assert text.count(LABELS[0]) == 3
    assert (here / "images").read_text("utf-8").count("\n") == 2 * once


@pytest.mark.processes
def test_tesseract_is_not_run_for_digital_text(wrap_tesseract):
    calls = wrap_tesseract()

    assert claims(factmine.requirements(pdf_of("a.pdf", SENTENCES[0]))) == SENTENCES[:1]
    assert calls.read_text("utf-8") == ""


@pytest.mark.processes
def test_tesseract_that_holds_its_output_back_is_still_read(wrap_tesseract):
    wrap_tesseract('[ "$1" = --version ] && echo "tesseract 4.1.1" || $REAL "$@" | tac | tac')

    result = factmine.requirements(scan_of("a.pdf", HTML))

    assert claims(result) == SENTENCES


@pytest.mark.processes
def test_tesseract_that_dies_costs_one_page(wrap_tesseract):
    wrap_tesseract(
        'case "$*" in *psm*) mkdir "$HERE/died" 2>&- && { echo no memory >&2; exit 1; };; esac\n'
        'exec $REAL "$@"'
    )

    document = read(with_figures(diagram(*LABELS[:2]), diagram(*LABELS[1:])))

    (gap,) = document.gaps
    assert (gap.numbers, gap.cause) == ((1,), "could not be read by Tesseract (no memory)")
    assert LABELS[2] in document.text


def test_new_language_changes_the_fingerprint(here, monkeypatch):
    monkeypatch.setenv("TESSDATA_PREFIX", str(here))
    before = tesseract_fingerprint.__wrapped__()

    (here / "ita.traineddata").touch()

    assert tesseract_fingerprint.__wrapped__() != before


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


@pytest.mark.processes
def test_number_that_the_engines_read_differently_is_uncertain(wrap_tesseract):
    wrap_tesseract('$REAL "$@" | sed -u "s/\t12$/\t72/"')

    misread, plain = factmine.requirements(scan_of("a.pdf", HTML)).facts

    assert "72 tonnes" in misread.claim
    assert (misread.confidence, plain.confidence) == ("uncertain", "supported")


@pytest.mark.processes
def test_without_tesseract_the_built_in_engine_reads_the_page(monkeypatch):
    monkeypatch.setenv("PATH", "")

    assert claims(factmine.requirements(scan_of("a.pdf", HTML, angle=1))) == SENTENCES
