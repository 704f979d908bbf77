import json

import pytest

import factmine
from documents import SAMPLES

EXPECTED = json.loads((SAMPLES.parent / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("revision", ["rev-a", "rev-b"])
@pytest.mark.needs("tesseract")
def test_sample_gives_exactly_its_expected_requirements(revision, monkeypatch):
    monkeypatch.chdir(SAMPLES)

    result = factmine.requirements(revision)

    found = {}
    for fact in result.facts:
        found.setdefault(fact.source, []).append([fact.label, fact.claim])
    assert found == {path: rows for path, rows in EXPECTED.items() if revision in path}
    assert result.coverage.complete
