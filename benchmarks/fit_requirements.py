"""Fit which readings of ids win, and which requirements are `verified`.

    python benchmarks/fit_requirements.py CORPORA/specs/* [--no-ids FOLDER ...]

Each fit is tested on one publisher at a time, with weights from the others. The drawn layouts of
support/layouts.py count as three publishers. In a `--no-ids` folder, no code is a requirement's id.
"""

import argparse
import json
import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import fitting
import matrices
from factmine.runtime.pipeline import convert_each
from factmine.runtime.run import Run
from factmine.settings import Settings
from factmine_extract.proposal import Basis
from factmine_extract.requirements import certainty
from factmine_extract.requirements.requirement_engine import propose_requirements
from factmine_extract.statements.conventions import declared_convention
from factmine_extract.statements.labels import Style
from factmine_extract.statements.records import competition
from factmine_extract.statements.records.finding import ranked_readings
from factmine_extract.statements.records.hints import NO_HINTS
from factmine_extract.statements.records.id_readings import IdReading
from factmine_extract.statements.records.record import PrintedRecord
from factmine_extract.statements.records.senses import Senses
from factmine_extract.text.languages import language_of
from factmine_facts.evidence import Converted
from factmine_facts.gate.admit import Gate
from factmine_ingest.document import Document
from factmine_ingest.formats import read_file
from factmine_ingest.read_options import ReadOptions
from product import Row, key
from support.layouts import drawn
from text import mean, share, trigrams

Keyed = tuple[Converted, list[Row], str]
"""A document, the rows of its key, and the kind of that."""
DRAWN = range(1000, 1150), range(1150, 1300), range(1300, 1450)
"""Seeds that no test uses."""
READING_PRIOR = Path(__file__).with_name("id_weights_prior.json")
"""What each feature should count for. The sets are too few to show the rare ones."""
TOWARDS_PRIOR = 30
COST_OF_A_MISS = 3
"""A missed series loses rows. A false one mostly gives a true duty a needless label."""


def keyed_in(folder: Path, kind: str) -> Iterator[Keyed]:
    rows = key(folder / "requirements.jsonl") if kind != "no ids" else []
    pages = json.loads((folder / "set.json").read_text())["pages"] if kind == "prose" else None
    with Run([folder / "docs"], Settings(pages=pages, ocr="never")) as run:
        for converted in convert_each(run, run.sources):
            file_rows = [row for row in rows if row["doc"] == Path(converted.source).name]
            if file_rows or not rows:
                yield converted, file_rows, kind


def keyed_drawn(seeds: range) -> Iterator[Keyed]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for specimen in map(drawn, seeds):
            rows = [{"id": label, "text": text} for label, text in specimen.rows.items()]
            document = read_file(Path(specimen.save()), ReadOptions(), {})
            yield Converted("specimen", "", document), rows, "numbered"


def is_right(reading: IdReading, document: Document, rows: list[Row], kind: str) -> bool | None:
    """Return whether the key agrees with the reading, or None if the key cannot say."""
    records = reading.records[:: len(reading.records) // 50 + 1]
    first = records[0]

    def is_keyed(record: PrintedRecord, keyed_rows: list[Row]) -> bool:
        grams = trigrams(*(f"{row.get('lead', '')} {row['text']}" for row in keyed_rows))
        return bool(record.duty) and share(document[record.duty][:200], grams) >= 0.5

    if kind == "numbered":
        groups = matrices.by_id([{"label": r.label.text, "record": r} for r in records], rows)
        keyed = {name: [row for row in rows if row["id"] == name] for name in groups if name}
        right = sum(is_keyed(fact["record"], keyed[n]) for n in keyed for fact in groups[n])
        if 2 * right >= len(records):
            return True
    # No key lists the numbers of paragraphs and rows that oblige, unless they are its ids.
    is_number = first.label.style is not Style.TAG and not first.numbers_a_title
    return None if is_number and (kind == "prose" or reading.features["obliges"] > 0.3) else False


def reading_examples(converted: Converted, rows: list[Row], kind: str) -> Iterator[fitting.Example]:
    """A reading whose text another took need not be unlikely, only less likely than the best."""
    document = converted.document
    language, convention = language_of(document.text), declared_convention(document.text)
    _, readings = ranked_readings(Senses(document, language, convention, NO_HINTS))
    verdicts = {reading: is_right(reading, document, rows, kind) for reading in readings}
    right = [reading for reading in readings if verdicts[reading]]
    best = max(
        right, key=lambda reading: sum(record.binds for record in reading.records), default=None
    )
    found: set[str] = set()
    for reading, verdict in verdicts.items():
        features, records = reading.features, reading.records
        labels = {record.label.text for record in records}
        if best and 2 * sum(record.series is None for record in records) > len(records):
            lead = {name: best.features[name] - value for name, value in features.items()}
            if verdict is not True and len(records) > 2:
                yield lead, True
        elif verdict is not None and not (verdict and labels <= found):  # An annex may lose.
            weight = (1 + int(math.log(len(records), 3))) * (COST_OF_A_MISS if verdict else 1)
            yield from [(features, verdict)] * weight
        found |= labels if verdict else set()


def are_right(facts: list[Row], rows: list[Row], kind: str) -> list[bool]:
    pool = trigrams(*(f"{row.get('lead', '')} {row['text']}" for row in rows))
    if kind == "prose":
        return [share(fact["claim"], pool) >= 0.6 for fact in facts]
    groups, faults = matrices.by_id(facts, rows), []
    docs = [row | {"doc": Path(facts[0]["source"]).name} for row in rows] if facts else []
    matrices.numbered(facts, docs, faults)
    broken = {fault.split(" | ")[1] for fault in faults}
    # Where ids start again in each section, one broken row says nothing of its namesakes.
    uses = Counter(row["id"] for row in rows)
    right = {
        id(fact): name not in broken
        or (uses[name] > 1 and any(matrices.is_whole(r, [fact]) for r in rows if r["id"] == name))
        if name
        else bool(matrices.MODAL.search(fact["claim"])) and share(fact["claim"], pool) < 0.8
        for name, group in groups.items()
        for fact in group
    }
    return [right[id(fact)] for fact in facts]


def fact_examples(converted: Converted, rows: list[Row], kind: str) -> Iterator[fitting.Example]:
    gate = Gate(converted)
    proposals = [p for p in propose_requirements(gate.reading) if p.basis != Basis.WORDING]
    facts = [gate.admit(proposal).model_dump() for proposal in proposals]
    features = (certainty.certainty_features(p.statement, gate.reading) for p in proposals)
    yield from zip(features, are_right(facts, rows, kind), strict=True)


def fit_readings(sets: dict[str, list[Keyed]]) -> None:
    prior, path = fitting.load(READING_PRIOR), Path(competition.__file__)
    competition.weights().update(prior)
    groups = {
        name: [e for file in files for e in reading_examples(*file)] for name, files in sets.items()
    }
    groups = {name: examples for name, examples in groups.items() if examples}
    for name, scored in fitting.left_out(groups, TOWARDS_PRIOR, prior):
        print(name, {"readings_right": mean(bool(p > 0.5) == verdict for p, verdict in scored)})
    competition.weights().update(fitting.fit(groups, TOWARDS_PRIOR, prior))
    fitting.save(competition.weights(), path.with_name(competition.WEIGHTS_FILE))


def fit_facts(sets: dict[str, list[Keyed]]) -> None:
    groups = {
        name: [e for file in files for e in fact_examples(*file)] for name, files in sets.items()
    }
    for name, scored in fitting.left_out(groups):
        sure = [holds for likelihood, holds in scored if likelihood >= certainty.SURE]
        right = sum(holds for _, holds in scored)
        print(name, {"verified": round(sum(sure) / right, 3), "verified_right": mean(sure)})
    fitting.save(fitting.fit(groups), Path(certainty.__file__).with_name(certainty.WEIGHTS_FILE))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--no-ids", nargs="*", type=Path, default=[])
    options = parser.parse_args()
    kinds = {folder: matrices.kind_of(folder) for folder in options.folders}
    published = {
        f.name: list(keyed_in(f, kind)) for f, kind in kinds.items() if kind != "revisions"
    }
    others = {f"drawn-{seeds.start}": list(keyed_drawn(seeds)) for seeds in DRAWN}
    others |= {folder.name: list(keyed_in(folder, "no ids")) for folder in options.no_ids}
    fit_readings(published | others)
    fit_facts(published | {name: files for name, files in others.items() if "drawn" in name})
