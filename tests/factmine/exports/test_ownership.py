"""What factmine replaces or removes, and what it leaves alone."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.etree import ElementTree

import pymupdf
import pytest

import factmine
from documents import pdf_of, write

pytestmark = pytest.mark.usefixtures("here")

RULE = "The winch shall hold its load.\n"


@pytest.mark.parametrize("suffix", ["md", "docx", "csv", "json", "html", "reqif", "xlsx"])
def test_only_an_untouched_output_is_replaced(suffix):
    result, path = factmine.requirements(write("a.txt", RULE)), Path(f"out.{suffix}")
    result.save(path)
    result.save(path)
    edited = path.read_bytes() + b" "
    path.write_bytes(edited)

    with pytest.raises(factmine.FactmineError, match="--force"):
        result.save(path)
    assert path.read_bytes() == edited

    result.save(path, force=True)
    assert path.read_bytes() != edited


def test_command_runs_again_after_the_cache_is_cleared_and_force_spares_inputs(cli):
    command = "requirements", write("a.md", RULE), "-o"
    cli(*command, "out.md")
    cli("cache", "clear")

    cli(*command, "out.md")

    assert "not replaced" in cli(*command, write("own.md", "Mine."), status=2).stderr
    assert "among the inputs" in cli(*command, "a.md", "--force", status=2).stderr


def test_edited_conversion_is_kept_and_the_others_are_written(cli):
    write("in/a.txt", RULE), write("in/b.txt", RULE)
    cli("convert", "in", "-o", "out")
    edited, other = sorted(Path("out").rglob("*.md"))
    edited.write_text("Mine."), other.unlink()

    assert edited.name in cli("convert", "in", "-o", "out", status=2).stderr
    assert (edited.read_text("utf-8"), other.exists()) == ("Mine.", True)


def test_note_on_a_highlighted_copy_survives():
    result, copy = factmine.requirements(pdf_of("a.pdf", RULE)), Path("out/a.highlighted.pdf")
    for _ in range(2):
        factmine.save_highlights(result, Path("out"))
    with pymupdf.open(copy) as pdf:
        pdf[0].add_text_annot((30, 30), "Which load?")
        pdf.saveIncr()

    with pytest.raises(factmine.FactmineError, match="not replaced"):
        factmine.save_highlights(result, Path("out"))
    assert b"Which load?" in copy.read_bytes()


def test_clearing_the_cache_spares_another_programs_files(cli, private_cache):
    theirs = {private_cache / name for name in ("index.sqlite", "a" * 64)}
    for path in theirs:
        path.write_text("theirs")
    cli("search", "winch", write("a.md", RULE))
    assert set(private_cache.iterdir()) > theirs

    cli("cache", "clear")

    assert set(private_cache.iterdir()) == theirs


def test_change_at_an_http_address_is_seen(here):
    handler = partial(SimpleHTTPRequestHandler, directory=here)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/{write('a.md', RULE)}"
        saved = factmine.requirements(url)
        saved.save("saved.json")
        write("a.md", RULE.replace("hold", "drop"))

        now, verified = factmine.requirements(url), factmine.verify("saved.json")
        server.shutdown()

    assert [fact.claim for fact in now.facts] == ["The winch shall drop its load."]
    assert "current" not in [fact.status for fact in verified.facts]


def test_reqif_tells_files_of_one_name_apart():
    write("in/north/spec.md", RULE), write("in/south/spec.md", RULE), write("in/more.md", RULE)

    factmine.requirements("in").save("a.reqif")

    found = ElementTree.parse("a.reqif").iterfind(".//{*}SPECIFICATION")
    assert {spec.get("LONG-NAME") for spec in found} == {
        "north/spec.md",
        "south/spec.md",
        "more.md",
    }
