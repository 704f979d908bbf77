"""Rank passages against a query."""

from factmine.candidates import build_index, searchable
from factmine.errors import UsageError
from factmine.results import Passage, Passages
from factmine.run import PathLike, Run
from factmine.settings import Settings
from factmine_extract.chunks import split_chunks
from factmine_extract.languages import language_of

_PASSAGE_CHARACTERS = 600


def search(
    query: str, *paths: PathLike, limit: int = 10, settings: Settings | None = None
) -> Passages:
    """The passages that hold any word of the query, in any of its forms, best first."""
    if limit < 1:
        raise UsageError("--limit must be 1 or more")
    chunks, texts = [], []
    with Run(paths, settings) as run:
        for _, converted, _ in run.documents():
            language = language_of(converted.document.text)
            for chunk in split_chunks(converted.document, _PASSAGE_CHARACTERS):
                chunks.append((converted, chunk))
                texts.append((searchable(chunk, converted.document), language))
        coverage = run.ledger.close()
    ranked = build_index(query, texts).ranked()
    passages = [
        Passage(
            evidence_path=converted.path_of(chunk.span),
            source=converted.source,
            section=chunk.headings[-1] if chunk.headings else None,
            text=converted.document[chunk.span],
            score=round(score, 3),
        )
        for (converted, chunk), score in ((chunks[i], score) for i, score in ranked[:limit])
    ]
    return Passages(passages=tuple(passages), matches=len(ranked), coverage=coverage)
