import json

import pytest

import factmine
from documents import TESTS, claims, pdf_of, write

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.processes]


@pytest.mark.parametrize(("fault", "cause"), [("CRASH", "crashed"), ("HANG", "took over 2 s")])
def test_worker_that_dies_costs_one_page(fault, cause, cli, monkeypatch):
    pdf_of("a.pdf", "Alpha shall run.", fault, "Gamma shall run.")
    pdf_of("b.pdf", "Delta shall run.")
    monkeypatch.setenv("PYTHONPATH", str(TESTS / "faulty"))

    result = json.loads(cli("requirements", ".", "-f", "json", status=3).stdout)

    assert [fact["claim"].split()[0] for fact in result["facts"]] == ["Alpha", "Gamma", "Delta"]
    (gap,) = result["coverage"]["gaps"]
    assert (gap["source"], gap["ranges"], cause in gap["cause"]) == ("a.pdf", [[2, 2]], True)


def test_cache_goes_by_content(private_cache, monkeypatch):
    factmine.convert(write("a.txt", "It shall run."))
    changed = factmine.convert(write("a.txt", "It shall end."))
    monkeypatch.setattr(
        "factmine.runtime.workers.Workers.run", lambda *_: pytest.fail("not cached")
    )

    renamed = factmine.convert(write("b.txt", "It shall run."))

    assert changed.documents[0].markdown == "It shall end.\n"
    assert renamed.documents[0].markdown == "It shall run.\n"


def test_corrupt_cache_changes_no_result(private_cache):
    path = write("a.txt", "It shall run.")
    clean = factmine.requirements(path)
    entries = [entry for entry in private_cache.rglob("*") if entry.is_file()]
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:-3] + b"bad")

    assert entries
    assert factmine.requirements(path) == clean
    assert claims(clean) == ["It shall run."]


def test_no_cache_writes_nothing(private_cache, here):
    uncached = factmine.Settings(cache=False)
    result = factmine.requirements(write("a.txt", "It shall run."), settings=uncached)

    assert claims(result) == ["It shall run."]
    assert list(private_cache.iterdir()) == []
    assert [path.name for path in here.iterdir()] == ["a.txt"]
