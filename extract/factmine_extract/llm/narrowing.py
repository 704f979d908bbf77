"""Choose the parts of a long document that a model reads for some queries."""

from collections.abc import Collection, Sequence
from itertools import chain, zip_longest

from factmine_extract.statements.chunks import Chunk, searchable
from factmine_extract.text.languages import Language
from factmine_extract.text.ranking import Index
from factmine_ingest.document import Document


def size_of(chunks: Collection[Chunk]) -> int:
    return sum(chunk.span.end - chunk.span.start for chunk in chunks)


def closest_chunks(
    queries: Sequence[str],
    chunks: Sequence[Chunk],
    most: int,
    document: Document,
    language: Language,
) -> list[Chunk]:
    """Choose up to `most` characters, in document order.

    The queries take turns, and each takes its next best chunk by BM25."""
    if size_of(chunks) <= most:
        return list(chunks)
    texts = [searchable(chunk, document) for chunk in chunks]
    rankings = ([n for n, _ in Index(query, texts, language).ranked()] for query in queries)
    in_turn = (n for turn in zip_longest(*rankings) for n in turn if n is not None)
    chosen: list[int] = []
    for number in dict.fromkeys(chain(in_turn, range(len(chunks)))):
        most -= size_of([chunks[number]])
        if most < 0 and chosen:
            break
        chosen.append(number)
    return [chunks[number] for number in sorted(chosen)]
