"""A full-text index of passages, kept between runs. It narrows a collection; BM25 then ranks."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from factmine.runtime.cache import INDEX_NAME
from factmine_extract.text.languages import languages
from factmine_extract.text.ranking import bm25, query_terms, weight

_RERANKED = 200
_SCHEMA = """
PRAGMA synchronous = OFF;
PRAGMA temp_store = MEMORY;
CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, account TEXT, passages INTEGER, tokens INTEGER);
CREATE TABLE IF NOT EXISTS stamps (stamp TEXT PRIMARY KEY, document INTEGER) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
    tokens, place UNINDEXED, section UNINDEXED, text UNINDEXED,
    tokenize = "ascii tokenchars '-._+#'");
CREATE TEMP TABLE chosen (id INTEGER PRIMARY KEY);
"""
_SHIFT = 24
"""A passage's row id is its document's, shifted by this, plus its position."""
_MATCHING = f"FROM passages WHERE passages MATCH ? AND (rowid >> {_SHIFT}) IN chosen"

IndexRow = tuple[str, str, str | None, str]
"""A passage's tokens, its evidence path less the file's name, its section and its text."""


@dataclass(frozen=True, slots=True)
class Hit:
    score: float
    document: int
    place: str
    section: str | None
    text: str


class PassageIndex:
    """Its methods raise `sqlite3.Error` if the file is damaged, locked or cannot grow."""

    def __init__(self, folder: Path | None) -> None:
        """Open the index. With no folder, it lasts as long as this object."""
        if folder is not None:
            with suppress(OSError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (folder / INDEX_NAME).touch(0o600)
        self._db = sqlite3.connect(folder / INDEX_NAME if folder else "", timeout=20)
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def by_stamp(self, stamps: list[str | None]) -> dict[str | None, tuple[int, str]]:
        """Return the document's id and account for each of these stamps that has been indexed."""
        rows = self._db.execute(
            "SELECT stamp, documents.id, account FROM json_each(?)"
            " JOIN stamps ON stamp = value JOIN documents ON documents.id = document",
            [json.dumps(stamps)],
        )
        return {stamp: (document, account) for stamp, document, account in rows}

    def add(self, key: str, stamp: str | None, account: str, rows: Sequence[IndexRow]) -> int:
        """Documents with one `key` have the same passages, and are stored once."""
        with self._db as db:
            tokens = sum(row[0].count(" ") + 1 for row in rows)
            is_new = db.execute(
                "INSERT OR IGNORE INTO documents VALUES (NULL, ?, ?, ?, ?)",
                [key, account, len(rows), tokens],
            ).rowcount
            (document,) = db.execute("SELECT id FROM documents WHERE key = ?", [key]).fetchone()
            db.executemany(
                "INSERT INTO passages (rowid, tokens, place, section, text) VALUES (?, ?, ?, ?, ?)",
                (((document << _SHIFT) + n, *row) for n, row in enumerate(rows if is_new else ())),
            )
            if stamp:
                db.execute("INSERT OR REPLACE INTO stamps VALUES (?, ?)", [stamp, document])
        return int(document)

    def choose(self, documents: Iterable[int]) -> None:
        """Search these documents, and no others."""
        with self._db as db:
            db.execute(
                "INSERT INTO chosen SELECT value FROM json_each(?)", [json.dumps([*documents])]
            )

    def search(self, query: str, limit: int) -> tuple[list[Hit], int]:
        """Return the best passages, and how many hold any word of the query."""
        db, words = self._db, set(query.casefold().split())
        asked_in = max(languages(), key=lambda language: len(words & language.stop_words))
        query = " ".join(words - asked_in.stop_words) or query
        # Documents may be in any language, and each stems the query's words in its own way.
        terms = {term for language in languages() for term in query_terms(query, language)}
        counts = {t: self._count(f'"{t}"') for t in sorted(terms)}
        wanted = " OR ".join(f'"{term}"' for term, count in counts.items() if count)
        if not wanted:
            return [], 0
        total, tokens = db.execute(
            "SELECT sum(passages), sum(tokens) FROM documents WHERE id IN chosen"
        ).fetchone()
        matches = self._count(wanted)
        rows = db.execute(
            f"SELECT rowid >> {_SHIFT}, place, section, text, tokens FROM passages WHERE"
            f" rowid IN (SELECT rowid {_MATCHING} ORDER BY bm25(passages) LIMIT ?) ORDER BY rowid",
            [wanted, max(limit, _RERANKED)],
        ).fetchall()
        weights = {term: weight(total, count) for term, count in counts.items() if count}
        scores = bm25([row[4].split() for row in rows], weights, tokens / total)
        hits = [Hit(score, *row[:4]) for row, score in zip(rows, scores, strict=True)]
        return sorted(hits, key=lambda hit: -hit.score), matches

    def _count(self, wanted: str) -> int:
        return int(self._db.execute(f"SELECT count(*) {_MATCHING}", [wanted]).fetchone()[0])
