"""Bring the index up to date with a run's files, and search them."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass
from hashlib import sha256

from factmine.errors import FactmineError
from factmine.jobs.search.passage_index import IndexRow, PassageIndex
from factmine.results import Passage
from factmine.runtime.cache import INDEX_NAME, code_version
from factmine.runtime.conversion import reading_key
from factmine.runtime.examination import Examination
from factmine.runtime.fetching import stamp_of
from factmine.runtime.pipeline import adopt, examine_each
from factmine.runtime.run import Run
from factmine_extract.statements.chunks import searchable, split_chunks
from factmine_extract.text.languages import language_of
from factmine_extract.text.ranking import stems
from factmine_facts.coverage import Account
from factmine_ingest.discovery import Source
from factmine_ingest.locators import evidence_path

_PACKAGES = ("factmine", "factmine_facts", "factmine_extract")
_PASSAGE_CHARACTERS = 600


def search_documents(
    run: Run, sources: list[Source], query: str, limit: int
) -> tuple[list[Passage], int]:
    """Return the best passages, and the number that match."""
    folder = run.cache.folder
    try:
        return _search(run, sources, PassageIndex(folder), query, limit)
    except sqlite3.Error as error:
        if folder and not isinstance(error, sqlite3.OperationalError):
            with suppress(OSError):
                (folder / INDEX_NAME).unlink()  # It is damaged; the next run builds it again.
    try:
        return _search(run, sources, PassageIndex(None), query, limit)
    except sqlite3.Error as error:
        raise FactmineError(f"no index can be written ({error}); free some disk space") from error


def _search(
    run: Run, sources: list[Source], index: PassageIndex, query: str, limit: int
) -> tuple[list[Passage], int]:
    with closing(index):
        holders = _update(run, sources, index)
        index.choose(holders)
        hits, matches = index.search(query, limit)
    passages = [
        Passage(
            evidence_path=name + hit.place,
            source=name,
            section=hit.section,
            text=hit.text,
            score=round(hit.score, 3),
        )
        for hit in hits
        for name in holders[hit.document][:limit]
    ]
    passages.sort(key=lambda passage: (-(passage.score or 0), passage.source))
    return passages[:limit], max(matches, len(passages))


def _update(run: Run, sources: list[Source], index: PassageIndex) -> dict[int, list[str]]:
    """Index the files that changed, and return the names of those that hold each document.

    Unchanged files are not opened.
    """
    options = run.settings.read_options()
    version = repr((reading_key(options), *map(code_version, _PACKAGES)))
    version = sha256(version.encode()).hexdigest()[:16]
    holders = defaultdict(list)
    stale = {}
    stamps = [_stamp(source, version) for source in sources]
    indexed = index.by_stamp(stamps)
    for source, stamp in zip(sources, stamps, strict=True):
        if known := indexed.get(stamp):
            holders[known[0]].append(source.name)
            spelled = f'{{"gaps":[],"source":{json.dumps(source.name)},{known[1]}'
            adopt(run, Account.model_validate_json(spelled))
        else:
            stale[source] = stamp
    read = examine_each(run, dict.fromkeys(stale, _ToIndex()), cached=False)
    for (source, stamp), (digest, rows) in zip(stale.items(), read, strict=True):
        account = run.account(source.name)
        stored = account.model_dump_json(exclude={"source", "gaps"}).removeprefix("{")
        key = sha256(repr((digest, source.path.suffix, version, stored, rows)).encode()).hexdigest()
        holders[index.add(key, None if account.gaps else stamp, stored, rows)].append(source.name)
    return holders


def _stamp(source: Source, version: str) -> str | None:
    try:
        stamp = stamp_of(source)
    except OSError:
        return None
    return (
        f"{version} {source.name[-5:]} {stamp.marks}"
        if stamp.is_settled and not source.gap
        else None
    )


@dataclass(frozen=True, slots=True)
class _ToIndex:
    def examine(self, file: Examination) -> tuple[str, list[IndexRow]]:
        """Return the file's digest, and its passages."""
        document, language = file.document, language_of(file.document.text)
        return file.gate.converted.sha256, [
            (
                " ".join(stems(searchable(chunk, document), language)),
                evidence_path("", document.locate(chunk.span)),
                chunk.headings[-1] if chunk.headings else None,
                document[chunk.span],
            )
            for chunk in split_chunks(document, _PASSAGE_CHARACTERS)
        ]
